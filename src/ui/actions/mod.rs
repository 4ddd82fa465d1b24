//! Every named action, and the menus that list them.
//!
//! An action is one constant. Once it is in [`MENUS`], it also has its shortcuts, its place in the palette
//! and its line in the help.

pub mod debug;
pub mod edit;
pub mod file;
pub mod help;
pub mod library;
pub mod view;

use Section::{Actions, Panels, Submenu, ThingsToOpen};

use super::action::Action;

pub struct Menu {
    pub title: &'static str,
    pub sections: &'static [Section],
}

pub enum Section {
    Actions(&'static [Action]),
    Submenu(&'static str, &'static [Action]),
    /// The recent files and projects, and the games.
    ThingsToOpen,
    /// An entry that shows each panel.
    Panels,
}

pub const MENUS: &[Menu] = &[
    Menu {
        title: "File",
        sections: &[
            Actions(&[file::NEW_GAME, file::NEW_SEED, file::ADD_PLAYER]),
            Actions(&[file::OPEN, library::OPEN_FOLDER, file::OPEN_TYPED_PATH, file::OPEN_LINK, file::READ_TRACE_AS]),
            ThingsToOpen,
            Actions(&[file::SAVE, file::SAVE_AS, file::SAVE_TO_TYPED_PATH]),
            Actions(&[file::USE_LEVEL, file::USE_TUNING, file::SAVE_TUNING, file::SAVE_TUNING_AS]),
            Actions(&[file::HOST, file::LEAVE_RELAY]),
            Actions(&[file::COMPARE_WITH_FILE, file::EXPORT_LOOP, file::SAVE_PICTURE, file::COPY_LINK]),
            Submenu("Export from the library", &library::EXPORTS),
            Actions(&[file::QUIT]),
        ],
    },
    Menu {
        title: "Edit",
        sections: &[
            Actions(&[edit::UNDO, edit::REDO]),
            Actions(&[edit::ADD_BREAKPOINT, edit::ADD_MARK, edit::KEEP_VARIANT, edit::REPORT_BUG]),
            Actions(&[edit::REBIND]),
        ],
    },
    Menu {
        title: "View",
        sections: &[
            Actions(&view::LAYOUTS),
            Panels,
            Actions(&[
                view::FOLLOW,
                view::TRAIL,
                view::HIT_BOXES,
                view::VISUAL_LOG,
                view::RESET_CAMERA,
                view::FIT_TIMELINE,
            ]),
            Actions(&[view::RESET_LAYOUT, view::SWITCH_THEME]),
        ],
    },
    Menu {
        title: "Debug",
        sections: &[
            Actions(&[debug::PLAY_OR_PAUSE, debug::PLAY_IN_REVERSE, debug::FASTER, debug::SLOWER]),
            Actions(&[debug::TAKE_OVER, debug::GO_LIVE]),
            Actions(&[debug::STEP, debug::STEP_BACK, debug::NEXT_HIT, debug::LAST_HIT]),
            Actions(&[debug::TO_START, debug::TO_END, debug::GO_TO_TICK]),
            Actions(&[debug::LOOP_FROM_HERE, debug::LOOP_TO_HERE, debug::LOOP]),
            Actions(&[debug::WHY, debug::DEBUG_STEP, debug::OPEN_IN_EDITOR]),
            Actions(&[debug::STOP_AT_BREAKPOINTS, debug::VERIFY, debug::CHECK_DETERMINISM, debug::FINISH_LEVEL]),
            Actions(&[debug::REBUILD, debug::RESUME_FROM_OLD_BUILD, debug::RESUME_FROM_SNAPSHOT]),
        ],
    },
    Menu {
        title: "Help",
        sections: &[
            Actions(&[help::PALETTE, help::KEYS_AND_CONDITIONS]),
            Actions(&[help::START_DEBUGGING, help::START_TUNING, help::START_TESTING, library::OPEN_SAMPLES]),
        ],
    },
];

pub fn all() -> impl Iterator<Item = Action> {
    let sections = MENUS.iter().flat_map(|menu| menu.sections);
    sections
        .flat_map(|section| match section {
            Actions(actions) | Submenu(_, actions) => *actions,
            ThingsToOpen | Panels => &[],
        })
        .copied()
        .filter(|action| action.is_offered)
}
