//! The system's gamepads, through `gilrs`. A thread waits for them, so that a paused window need not poll.

use std::sync::mpsc::{self, Receiver, SendError, Sender};
use std::time::Duration;

use eframe::egui::Context;
use gilrs::{Axis, Button, EventType, GilrsBuilder};
#[cfg(not(any(windows, target_os = "macos")))]
use gilrs_linux as gilrs;

use super::input::{PadEvent, PadInput};
use crate::base::threads;

/// `gilrs` also returns with no event when it fails to wait.
const PAUSE_AFTER_NOTHING: Duration = Duration::from_millis(2);

pub fn listen(ctx: Context) -> Receiver<PadEvent> {
    let (sender, receiver) = mpsc::channel();
    threads::spawn("gamepads", move || forward(&sender, &ctx));
    receiver
}

/// Until the window has gone.
fn forward(sender: &Sender<PadEvent>, ctx: &Context) -> Result<(), SendError<PadEvent>> {
    let send = |event| sender.send(event).map(|()| ctx.request_repaint());
    let builder = GilrsBuilder::new();
    #[cfg(any(windows, target_os = "macos"))]
    let builder = builder.with_force_feedback(false);
    let mut gilrs = match builder.build() {
        Ok(gilrs) => gilrs,
        Err(error) => return send(PadEvent::Failed(format!("Gamepads cannot be read: {error}"))),
    };
    for (id, pad) in gilrs.gamepads() {
        send(PadEvent::Connected(id.into(), pad.name().to_owned()))?;
    }
    loop {
        let Some(event) = gilrs.next_event_blocking(None) else {
            std::thread::sleep(PAUSE_AFTER_NOTHING);
            continue;
        };
        let id = event.id.into();
        match event.event {
            EventType::Connected => send(PadEvent::Connected(id, gilrs.gamepad(event.id).name().to_owned()))?,
            EventType::Disconnected => send(PadEvent::Disconnected(id))?,
            EventType::ButtonChanged(button, value, _) if let Some(input) = input_of(button) => {
                send(PadEvent::Moved(id, input, value))?;
            }
            EventType::AxisChanged(axis, value, _) if let Some([negative, positive]) = ends_of(axis) => {
                send(PadEvent::Moved(id, negative, (-value).max(0.0)))?;
                send(PadEvent::Moved(id, positive, value.max(0.0)))?;
            }
            _ => {}
        }
    }
}

fn input_of(button: Button) -> Option<PadInput> {
    macro_rules! by_name {
        ($($name:ident)*) => {
            match button {
                $(Button::$name => Some(PadInput::$name),)*
                Button::C | Button::Z | Button::Unknown => None,
            }
        };
    }
    by_name! {
        South East North West LeftTrigger LeftTrigger2 RightTrigger RightTrigger2 Select Start Mode
        LeftThumb RightThumb DPadUp DPadDown DPadLeft DPadRight
    }
}

/// Up is positive in `gilrs`.
fn ends_of(axis: Axis) -> Option<[PadInput; 2]> {
    match axis {
        Axis::LeftStickX => Some([PadInput::LeftStickLeft, PadInput::LeftStickRight]),
        Axis::LeftStickY => Some([PadInput::LeftStickDown, PadInput::LeftStickUp]),
        Axis::RightStickX => Some([PadInput::RightStickLeft, PadInput::RightStickRight]),
        Axis::RightStickY => Some([PadInput::RightStickDown, PadInput::RightStickUp]),
        _ => None,
    }
}
