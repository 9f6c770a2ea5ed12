//! The keys of the settings, and how each value is spelt.

use std::path::PathBuf;

use clap::ValueEnum;
use toml_edit::Value;

use super::Preferences;
use crate::engine::machine::Locale;
use crate::engine::session::MOST_SOUND_DELAY;

pub(super) struct SettingKey {
    /// Such as `picture.filter`.
    pub(super) path: &'static str,
    /// Takes a value, or says what it must be.
    pub(super) read: fn(&mut Preferences, &Value) -> Result<(), String>,
    /// `None` if the setting is not made.
    pub(super) write: fn(&Preferences) -> Option<Value>,
}

macro_rules! key {
    ($first:ident $(. $second:ident)?, $read:expr, $write:expr) => {
        SettingKey {
            path: concat!(stringify!($first) $(, ".", stringify!($second))?),
            read: |it, value| $read(value).map(|value| it.$first$(.$second)? = value),
            write: |it| $write(&it.$first$(.$second)?),
        }
    };
}

pub(super) const KEYS: [SettingKey; 13] = [
    key!(language, optional(language), |it: &Option<Locale>| Some((*it)?.name().into())),
    key!(pilot_name, text, plain),
    key!(callsign, text, plain),
    key!(music, optional(choice), |it: &Option<_>| name(it.as_ref()?)),
    key!(soundfont, optional(text), |it: &Option<PathBuf>| Some(it.as_ref()?.to_str()?.into())),
    key!(midi_port, optional(text), |it: &Option<String>| plain(it.as_ref()?)),
    key!(volume, volume, |it: &u8| plain(&i64::from(*it))),
    key!(sound_delay, delay, |it: &i16| plain(&i64::from(*it))),
    key!(subtitles, choice, name),
    key!(picture.filter, choice, name),
    key!(picture.aspect, choice, name),
    key!(picture.whole_pixels, switch, plain),
    key!(picture.motion, choice, name),
];

type Reading<T> = Result<T, String>;

/// An empty text stands for a setting that is not made.
fn optional<T>(read: fn(&Value) -> Reading<T>) -> impl Fn(&Value) -> Reading<Option<T>> {
    move |value| if value.as_str() == Some("") { Ok(None) } else { read(value).map(Some) }
}

fn text<T: From<String>>(value: &Value) -> Reading<T> {
    value.as_str().map(|text| text.to_owned().into()).ok_or_else(|| "text in quotes".into())
}

fn language(value: &Value) -> Reading<Locale> {
    let language = value.as_str().and_then(|name| name.trim().parse().ok());
    language.ok_or_else(|| "the name of a language, such as german".into())
}

fn choice<T: ValueEnum>(value: &Value) -> Reading<T> {
    value.as_str().and_then(|name| T::from_str(name.trim(), true).ok()).ok_or_else(|| {
        let known = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = known.map(|it| it.get_name().to_owned()).collect();
        format!("one of {}", names.join(", "))
    })
}

fn volume(value: &Value) -> Reading<u8> {
    let volume = value.as_integer().and_then(|number| u8::try_from(number).ok());
    volume.filter(|&it| it <= Preferences::FULL_VOLUME).ok_or_else(|| "from 0 to 100".into())
}

fn delay(value: &Value) -> Reading<i16> {
    let delay = value.as_integer().and_then(|number| i16::try_from(number).ok());
    let delay = delay.filter(|it| (-MOST_SOUND_DELAY..=MOST_SOUND_DELAY).contains(it));
    delay.ok_or_else(|| format!("from -{MOST_SOUND_DELAY} to {MOST_SOUND_DELAY}"))
}

fn switch(value: &Value) -> Reading<bool> {
    let spelt = || value.as_str()?.to_ascii_lowercase().parse().ok();
    value.as_bool().or_else(spelt).ok_or_else(|| "true or false".into())
}

fn plain<T: Clone + Into<Value>>(value: &T) -> Option<Value> {
    Some(value.clone().into())
}

fn name<T: ValueEnum>(choice: &T) -> Option<Value> {
    Some(choice.to_possible_value()?.get_name().into())
}
