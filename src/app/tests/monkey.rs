//! Thousands of seeded random actions, keys and clicks.

use eframe::egui::{Event, Key, Modifiers, PointerButton, pos2};

use super::{Window, sample};
use crate::app::action::{Action, Request};
use crate::app::command::Command;
use crate::app::layout::Pane;
use crate::app::model::{Gesture, InputEdit};
use crate::base::{Tick, TickRange};
use crate::game::{LevelRequest, Observation};
use crate::session::{BranchId, Breakpoint, Reach, Revision};

const ROUNDS: usize = 60;
const ACTIONS_A_ROUND: usize = 50;

fn random_action(random: &mut fastrand::Rng) -> Action {
    use Command::{AddPlayer, Help, Host, NewGame, NewSeed, Quit, Save, SaveTuning};
    let leaves_the_session =
        |command: &Command| matches!(command, NewGame | NewSeed | AddPlayer | Host | Save | SaveTuning | Quit | Help);
    let commands: Vec<_> =
        Command::all().filter(|command| !command.label().ends_with('…') && !leaves_the_session(command)).collect();
    let (tick, index) = (Tick(random.u32(1..500)), random.usize(..3));
    let gesture = if random.bool() { Gesture::Begins } else { Gesture::Continues };
    let assignment = |text: String| vec![text.parse().unwrap()];
    let request = match random.u8(..24) {
        0 | 1 => Request::Seek(tick),
        2 => Request::EditInputs(
            InputEdit::Hold { ticks: TickRange::new(tick, tick + 20), player: 0, button: index, held: true },
            gesture,
        ),
        3 => Request::EditInputs(InputEdit::Delete(tick), gesture),
        4 => Request::SwitchBranch(BranchId(index)),
        5 => Request::RemoveBranch(BranchId(index)),
        6 => Request::AddBreakpoint(Breakpoint::on(&format!("held(player.vy > {index}, 2)"))),
        7 => Request::RemoveBreakpoint(index),
        8 => Request::Revise(Revision::Tuning(assignment(format!("gravity=0.{}", index + 3)), None), gesture),
        9 => Request::Revise(Revision::State(assignment(format!("player.x={tick}"))), gesture),
        10 => {
            let request = LevelRequest::new(["#Meadow", "#Mine", "#Tower"][index].as_ref());
            Request::Revise(Revision::Level(crate::tests::platformer().load_level(&request).0.unwrap()), gesture)
        }
        11 => Request::SetReach(if random.bool() { Reach::FromNowOn } else { Reach::WholeRun }),
        12 => Request::CompareWith(Some(BranchId(index)).filter(|_| random.bool())),
        13 => Request::Draft(format!("player.y > {tick}")),
        _ => return commands[random.usize(..commands.len())].into(),
    };
    request.into()
}

/// A drag over the viewport or the lanes, or a key of the game's.
fn random_gesture(window: &mut Window, random: &mut fastrand::Rng) {
    let (top, bottom) = if random.bool() { (150.0, 340.0) } else { (520.0, 700.0) };
    window.0.state_mut().preferences.layout.bring_to_front(Pane::Timeline);
    window.0.key_press([Key::ArrowLeft, Key::ArrowRight, Key::Space, Key::Z, Key::CloseBracket][random.usize(..5)]);
    for pressed in [true, false] {
        let pos = pos2(300.0 + random.f32() * 600.0, top + random.f32() * (bottom - top));
        window.0.event(Event::PointerMoved(pos));
        window.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    window.0.step();
}

#[test]
fn after_random_actions_the_screen_shows_what_a_straight_replay_gives() {
    let (mut random, mut window) = (fastrand::Rng::with_seed(9), Window::open(&sample("play-through.ticks")));
    for _ in 0..ROUNDS {
        for _ in 0..ACTIONS_A_ROUND {
            let ctx = window.0.ctx.clone();
            window.0.state_mut().apply(random_action(&mut random), &ctx);
            window.0.run_steps(random.usize(..2));
        }
        random_gesture(&mut window, &mut random);
        window.0.state_mut().dialog = None;
        window.0.state_mut().workspace.as_mut().unwrap().pause();
        // A hidden panel does not collect its work, and would look busy for ever.
        window.0.state_mut().preferences.layout.bring_to_front(Pane::Random);
        window.settle();

        let (work, history) = (window.work(), window.work().session().unwrap().history());
        let mut sim = crate::tests::platformer().start(&history.start, Observation::Off).unwrap();
        for tick in (0..=work.cursor().0).map(Tick) {
            if tick > Tick::ZERO {
                sim.step(history.inputs.at(tick), Observation::Off).unwrap();
            }
            assert_ne!(history.checksums.agrees(tick, sim.checksum(history.hash)), Some(false), "at tick {tick}");
            history.edits_at(tick).iter().for_each(|edit| sim.apply(&edit.change).unwrap());
        }
        assert_eq!(window.tick(), work.cursor().0);
        assert_eq!(work.shot.as_ref().unwrap().now.state, work.source().schema().present(sim.state().tree()));
    }
}
