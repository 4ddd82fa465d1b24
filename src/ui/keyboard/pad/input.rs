//! The parts of a gamepad that can be bound, their names, and what a pad reports of them.

macro_rules! pad_inputs {
    ($($input:ident: $label:literal,)*) => {
        /// A button, or one direction of a stick. Each has a value from 0 to 1.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum PadInput {
            $($input,)*
        }

        impl PadInput {
            pub const ALL: &[Self] = &[$(Self::$input,)*];

            /// In specs and bindings files, and as a raw key.
            pub fn name(self) -> &'static str {
                [$(concat!("Pad", stringify!($input)),)*][self as usize]
            }

            pub fn label(self) -> &'static str {
                [$($label,)*][self as usize]
            }
        }
    };
}

pad_inputs! {
    South: "South button",
    East: "East button",
    North: "North button",
    West: "West button",
    LeftTrigger: "Left bumper",
    LeftTrigger2: "Left trigger",
    RightTrigger: "Right bumper",
    RightTrigger2: "Right trigger",
    Select: "Select",
    Start: "Start",
    Mode: "Home",
    LeftThumb: "Left stick click",
    RightThumb: "Right stick click",
    DPadUp: "D-pad up",
    DPadDown: "D-pad down",
    DPadLeft: "D-pad left",
    DPadRight: "D-pad right",
    LeftStickUp: "Left stick up",
    LeftStickDown: "Left stick down",
    LeftStickLeft: "Left stick left",
    LeftStickRight: "Left stick right",
    RightStickUp: "Right stick up",
    RightStickDown: "Right stick down",
    RightStickLeft: "Right stick left",
    RightStickRight: "Right stick right",
}

impl PadInput {
    /// The raw key that is held while a player has a pad.
    pub const CONNECTED: &str = "Pad";

    pub fn is_button(self) -> bool {
        (self as usize) < Self::LeftStickUp as usize
    }
}

/// With the system's number for the pad.
#[cfg_attr(not(any(feature = "gamepad", windows, target_os = "macos")), expect(dead_code))]
pub enum PadEvent {
    Connected(usize, String),
    Disconnected(usize),
    Moved(usize, PadInput, f32),
    /// Why no pad can be read.
    Failed(String),
}
