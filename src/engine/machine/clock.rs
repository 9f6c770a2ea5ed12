//! Emulated time, all in integers.

use std::fmt::{self, Display};
use std::ops::{Add, Sub};
use std::str::FromStr;
use std::time::Duration;

use super::one_of;
use crate::{Error, Result};

/// The number of a vertical retrace, from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Retrace(pub u64);

impl Add<u64> for Retrace {
    type Output = Self;

    fn add(self, count: u64) -> Self {
        Self(self.0.saturating_add(count))
    }
}

/// Stops at the first retrace.
impl Sub<u64> for Retrace {
    type Output = Self;

    fn sub(self, count: u64) -> Self {
        Self(self.0.saturating_sub(count))
    }
}

impl Display for Retrace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A retrace, and the number of moves already made in it. It prints as `120`, or as `120.3`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The retrace that the next move belongs to.
    pub retrace: Retrace,
    /// The moves made in it so far.
    pub moves: u32,
}

impl Position {
    /// Before the first move of a retrace.
    pub const fn start_of(retrace: Retrace) -> Self {
        Self { retrace, moves: 0 }
    }

    /// After the last move of a retrace, which is the state in that retrace's row of a trace.
    pub fn end_of(retrace: Retrace) -> Self {
        Self::start_of(retrace + 1)
    }

    /// The retrace of the move before this position.
    pub(crate) fn shown(self) -> Retrace {
        self.retrace - u64::from(self.moves == 0)
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.moves {
            0 => write!(f, "{}", self.retrace),
            moves => write!(f, "{}.{moves}", self.retrace),
        }
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (retrace, moves) = text.split_once('.').unwrap_or((text, "0"));
        let wrong = |part, what| Error::script(format!("\"{part}\" is not {what}"));
        Ok(Self {
            retrace: Retrace(retrace.parse().map_err(|_| wrong(retrace, "a retrace's number"))?),
            moves: moves.parse().map_err(|_| wrong(moves, "a count of moves"))?,
        })
    }
}

/// A point in a run as people type it: a position such as `120` or `120.3`, or a time, which has a
/// colon, such as `0:05`, `1:02.5` or `1:00:00`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimePoint {
    /// This very position.
    At(Position),
    /// The first retrace that is not before this time.
    After(Duration),
}

impl TimePoint {
    /// Where it is in a run at this rate.
    pub fn position(self, refresh: Refresh) -> Position {
        match self {
            Self::At(position) => position,
            Self::After(time) => {
                let whole = refresh.retraces_in(time);
                Position::start_of(Retrace(whole) + u64::from(refresh.duration(whole) < time))
            }
        }
    }
}

impl FromStr for TimePoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let time = |larger: &str, seconds: &str| {
            let (hours, minutes) = larger.split_once(':').unwrap_or(("0", larger));
            let (hours, minutes): (u16, u32) = (hours.parse().ok()?, minutes.parse().ok()?);
            let seconds = seconds.parse().ok().filter(|it| (0.0..60.0).contains(it))?;
            let whole = Duration::from_secs(u64::from(hours) * 3600 + u64::from(minutes) * 60);
            (hours == 0 || minutes < 60).then(|| whole + Duration::from_secs_f64(seconds))
        };
        let point = match text.trim().rsplit_once(':') {
            Some((larger, seconds)) => time(larger, seconds).map(Self::After),
            None => text.trim().parse().ok().map(Self::At),
        };
        point.ok_or_else(|| {
            Error::refused(format!(
                "\"{text}\" is not a retrace such as 350, or a time such as 0:05"
            ))
        })
    }
}

/// A reading of the BIOS's counter, which paces animations at the rate of a [`Tick`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct BiosTick(pub u64);

/// A reading of the game's 54.6 Hz counter, which paces text reveal and music.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FastTick(pub u64);

/// How fast the BIOS's counter runs. It parses from and prints as `launcher` or `nominal`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tick {
    /// 19.93 Hz: the game's launcher speeds the timer up, and passes 50 of every 137 interrupts on.
    /// That animations follow it is an inference, which no capture of the game has confirmed.
    #[default]
    Launcher,
    /// 18.21 Hz, as on a bare PC.
    Nominal,
}

impl Tick {
    /// The default first.
    pub const ALL: [Self; 2] = [Self::Launcher, Self::Nominal];

    /// The rate, rounded.
    pub fn hertz(self) -> f64 {
        const SECONDS: u64 = 1_000_000;
        Clocks { pit: SECONDS * Clocks::PIT_HZ, tick: self }.bios().0 as f64 / SECONDS as f64
    }
}

impl Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["launcher", "nominal"][*self as usize])
    }
}

impl FromStr for Tick {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        one_of(text, &Self::ALL)
    }
}

/// The PC's timer at some retrace.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clocks {
    /// Cycles of the timer, at [`Clocks::PIT_HZ`].
    pub pit: u64,
    /// How the BIOS's counter follows them.
    pub tick: Tick,
}

impl Clocks {
    /// The rate of the PC's timer.
    pub const PIT_HZ: u64 = 1_193_182;

    /// The counter that paces animations.
    pub fn bios(self) -> BiosTick {
        BiosTick(match self.tick {
            Tick::Launcher => (self.fast().0 * 50).div_ceil(137),
            Tick::Nominal => self.pit / 65_536,
        })
    }

    /// The counter that paces text reveal and music.
    pub fn fast(self) -> FastTick {
        FastTick(self.pit / 21_845)
    }
}

/// The rate of retraces, as an exact fraction. It parses from a decimal number of hertz, or `vga`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refresh {
    retraces: u32,
    seconds: u32,
}

impl Refresh {
    /// 70.0863 Hz: a 25.175 MHz pixel clock over 800 × 449 clocks a frame.
    pub const VGA: Self = Self { retraces: 25_175_000, seconds: 800 * 449 };

    /// The rate as a number of retraces in a number of seconds.
    pub fn fraction(self) -> (u32, u32) {
        (self.retraces, self.seconds)
    }

    /// The rate, rounded.
    pub fn hertz(self) -> f64 {
        f64::from(self.retraces) / f64::from(self.seconds)
    }

    /// The timer at a retrace, with the default [`Tick`].
    pub fn clocks(self, retrace: Retrace) -> Clocks {
        Clocks { pit: self.count(retrace.0, Clocks::PIT_HZ), tick: Tick::default() }
    }

    /// How long a number of retraces takes.
    pub fn duration(self, retraces: u64) -> Duration {
        Duration::from_nanos(self.count(retraces, 1_000_000_000))
    }

    /// The number of whole retraces in a time.
    pub fn retraces_in(self, time: Duration) -> u64 {
        let per_second = time.as_nanos() * u128::from(self.retraces) / u128::from(self.seconds);
        (per_second / 1_000_000_000) as u64
    }

    /// The cycles of a clock of `hertz` in a number of retraces.
    fn count(self, retraces: u64, hertz: u64) -> u64 {
        let cycles = u128::from(retraces) * u128::from(self.seconds) * u128::from(hertz);
        u64::try_from(cycles / u128::from(self.retraces)).unwrap_or(u64::MAX)
    }
}

impl Default for Refresh {
    fn default() -> Self {
        Self::VGA
    }
}

impl FromStr for Refresh {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        const MILLION: u32 = 1_000_000;
        match text.parse::<f64>() {
            Ok(hertz @ 1.0..=1000.0) => {
                Ok(Self { retraces: (hertz * f64::from(MILLION)).round() as u32, seconds: MILLION })
            }
            _ if text.eq_ignore_ascii_case("vga") => Ok(Self::VGA),
            _ => Err(Error::refused(format!("\"{text}\" is not a rate from 1 to 1000 Hz"))),
        }
    }
}

impl Display for Refresh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::VGA { f.write_str("vga") } else { self.hertz().fmt(f) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_counters_follow_the_timer() {
        let clocks = Refresh::VGA.clocks(Retrace(70_000));
        assert_eq!(clocks.pit, 70_000 * 359_200 * 1_193_182 / 25_175_000);
        assert_eq!(clocks.fast(), FastTick(54_553));
        assert_eq!(clocks.bios(), BiosTick((54_553 * 50_u64).div_ceil(137)));
        assert_eq!(Clocks { tick: Tick::Nominal, ..clocks }.bios(), BiosTick(18_184));
        assert_eq!(Tick::ALL.map(|tick| format!("{:.4}", tick.hertz())), ["19.9344", "18.2065"]);
    }

    #[test]
    fn a_point_is_a_position_or_has_a_colon() {
        let at =
            |text: &str| text.parse().map(|it: TimePoint| it.position(Refresh::VGA).to_string());
        let typed = ["350", " 120.3 ", "0:00", "0:05", "1:02.5", "90:00", "1:30:00"];
        let positions = ["350", "120.3", "0", "351", "4381", "378467", "378467"];
        assert_eq!(typed.map(|text| at(text).unwrap()), positions);
        let wrong = ["", "5s", "-1", "0:60", "0:-1", "0:nan", ":5", "1:", "1:60:00", "1:2:3:4"];
        assert!(wrong.iter().all(|text| at(text).is_err()));
        let exact: Refresh = "60".parse().unwrap();
        assert_eq!("0:05".parse::<TimePoint>().unwrap().position(exact).retrace, Retrace(300));
    }

    #[test]
    fn another_rate_is_exact_and_prints_as_it_parses() {
        let refresh: Refresh = "59.94".parse().unwrap();
        assert_eq!(refresh.clocks(Retrace(5994)).pit, 100 * Clocks::PIT_HZ);
        assert_eq!(refresh.to_string(), "59.94");
        assert!(["0", "-70", "nan", "1e9", ""].iter().all(|text| text.parse::<Refresh>().is_err()));
    }
}
