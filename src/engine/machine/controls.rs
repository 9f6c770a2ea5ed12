//! The keyboard and the mouse, as the game sees them.

/// The keys that the game tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    /// Finishes the caption, or ends the scene.
    Space,
    /// Skips the sequence.
    Escape,
    /// Leaves, after the scene's fade.
    ShiftQ,
    /// Does nothing but take the place of an earlier key.
    Other,
}

/// As an input script spells it.
impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["space", "escape", "shift-q", "other"][*self as usize])
    }
}

/// A mouse button.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Button {
    /// Ends scenes and chooses in menus.
    Left,
    /// Skips the sequence.
    Right,
}

/// As an input script spells it.
impl std::fmt::Display for Button {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(["left", "right"][*self as usize])
    }
}

/// Something that the viewer does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Overwrites the key latch.
    Key(Key),
    /// Holds a button.
    Press(Button),
    /// Lets a button go.
    Release(Button),
    /// Puts the pointer at an X and a Y of the screen.
    Pointer(i32, i32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Controls {
    /// The last key pressed since the statement began.
    pub(crate) latch: Option<Key>,
    pub(crate) left: bool,
    pub(crate) right: bool,
    pub(crate) pointer: Option<(i32, i32)>,
}

impl Controls {
    pub(super) fn apply(&mut self, control: Control) {
        match control {
            Control::Key(key) => self.latch = Some(key),
            Control::Press(button) => *self.held(button) = true,
            Control::Release(button) => *self.held(button) = false,
            Control::Pointer(x, y) => self.pointer = Some((x, y)),
        }
    }

    fn held(&mut self, button: Button) -> &mut bool {
        match button {
            Button::Left => &mut self.left,
            Button::Right => &mut self.right,
        }
    }

    /// The key that the input amounts to for a scene, if it ends one. Keys outrank buttons.
    pub(super) fn interruption(self) -> Option<Key> {
        let key = self.latch.filter(|&key| key != Key::Other);
        key.or(self.left.then_some(Key::Space)).or(self.right.then_some(Key::Escape))
    }
}
