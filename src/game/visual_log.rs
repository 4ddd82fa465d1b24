//! Lines of text and shapes that a game writes during a step, and that are made only for the ticks that are looked at.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::scene::{Area, Point};
use super::{CallSite, StepContext};

const MAX_ENTRIES_IN_A_TICK: usize = 2_000;

/// How many steps in this process are being looked at. While there is none, a call costs one test of this.
static LISTENERS: AtomicUsize = AtomicUsize::new(0);

/// A shape for [`visual_log!`](crate::visual_log), in the coordinates of the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DebugShape(pub(crate) Figure);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Figure {
    Point(Point),
    Ray(Point, Point),
    Box(Area),
    Circle(Point, f64),
}

impl DebugShape {
    /// A dot of a fixed size on screen.
    pub fn point(at: impl Into<Point>) -> Self {
        Self(Figure::Point(at.into()))
    }

    /// An arrow.
    pub fn ray(from: impl Into<Point>, to: impl Into<Point>) -> Self {
        Self(Figure::Ray(from.into(), to.into()))
    }

    /// The outline of a rectangle, from its least corner.
    pub fn rect(corner: impl Into<Point>, size: impl Into<Point>) -> Self {
        Self(Figure::Box(Area::from_corner(corner.into(), size.into())))
    }

    /// The outline of a circle.
    pub fn circle(center: impl Into<Point>, radius: f64) -> Self {
        Self(Figure::Circle(center.into(), radius))
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let brief = |number: f64| crate::inspect::Number::Double(number).brief();
        let pair = |Point { x, y }: Point| format!("({}, {})", brief(x), brief(y));
        match *self {
            Self::Point(at) => write!(f, "a point at {}", pair(at)),
            Self::Ray(from, to) => write!(f, "a ray from {} to {}", pair(from), pair(to)),
            Self::Box(area) => write!(f, "a box from {} to {}", pair(area.min), pair(area.max)),
            Self::Circle(center, radius) => write!(f, "a circle of radius {} at {}", brief(radius), pair(center)),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct LogEntry {
    pub category: &'static str,
    pub text: String,
    pub figure: Option<Figure>,
    pub site: Option<CallSite>,
}

#[cfg(feature = "cli")]
impl LogEntry {
    /// Its text, or else its shape in words.
    pub fn description(&self) -> String {
        self.figure.filter(|_| self.text.is_empty()).map_or_else(|| self.text.clone(), |figure| figure.to_string())
    }
}

/// Held while a step that is looked at runs.
pub struct Listener(());

impl Listener {
    pub fn new() -> Self {
        LISTENERS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        LISTENERS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Whether this tick's [`visual_log!`](crate::visual_log) is looked at, for work that only the log needs.
/// The state must not depend on it.
#[inline(always)]
pub fn is_visual_log_on() -> bool {
    LISTENERS.load(Ordering::Relaxed) != 0 && is_this_step_looked_at()
}

#[cold]
fn is_this_step_looked_at() -> bool {
    StepContext::with(|context| context.observation().has_visual_log()) == Some(true)
}

/// Writes a line of text, a [`DebugShape`] or both to this tick's visual log, under a category.
///
/// Its arguments are evaluated only for a tick that is looked at, so they must change nothing.
///
/// ```
/// use tickscope::{DebugShape, visual_log};
/// # let (feet, floor) = ([4.0, 9.0], [4.0, 12.0]);
/// # let tile = "ladder";
/// visual_log!("probes", DebugShape::ray(feet, floor));
/// visual_log!("probes", DebugShape::point(floor), "hit a {tile}");
/// visual_log!("collision", "does not land on a {tile}");
/// ```
#[macro_export]
macro_rules! visual_log {
    (@write $category:expr, $shape:expr, $($text:tt)+) => {
        if $crate::is_visual_log_on() {
            $crate::__private::record_log_entry($category, $shape, ::core::format_args!($($text)+));
        }
    };
    ($category:expr, $text:literal $($arguments:tt)*) => {
        $crate::visual_log!(@write $category, ::core::option::Option::None, $text $($arguments)*)
    };
    ($category:expr, $shape:expr $(,)?) => {
        $crate::visual_log!($category, $shape, "")
    };
    ($category:expr, $shape:expr, $($text:tt)+) => {
        $crate::visual_log!(@write $category, ::core::option::Option::Some($shape), $($text)+)
    };
}

#[doc(hidden)]
#[cold]
#[track_caller]
pub fn record_log_entry(category: &'static str, shape: Option<DebugShape>, text: fmt::Arguments<'_>) {
    let figure = shape.map(|shape| shape.0);
    let entry = LogEntry { category, text: text.to_string(), figure, site: Some(CallSite::of_caller()) };
    StepContext::report(|log| match log.visual.len() {
        ..MAX_ENTRIES_IN_A_TICK => log.visual.push(entry),
        MAX_ENTRIES_IN_A_TICK => {
            let text = format!("The log ends here: a tick has {MAX_ENTRIES_IN_A_TICK} entries at most.");
            log.visual.push(LogEntry { text, figure: None, ..entry });
        }
        _ => {}
    });
}
