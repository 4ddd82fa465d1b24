//! A run as a link to a viewer, which holds the run itself. `docs/browser.md` has the format.

mod address;
mod session;
mod views;

pub use address::is_web_address;
#[cfg(feature = "window")]
pub use address::{Link, LinkedRun, Target};
#[cfg(not(feature = "window"))]
use address::{Link, Target};
#[cfg(feature = "window")]
pub use {session::unpack as unpack_session, views::unpack as unpack_views};

use crate::base::{Error, Job, Tick, TickRange};
use crate::game::Pace;
use crate::inspect::Path;
use crate::render;
use crate::sim::Catalog;
use crate::source::Recording;

/// Jira takes 32,767 characters in a field, and GitHub twice that.
const MAX_CHARACTERS: usize = 32_000;
/// Around the tick, for a run without a report.
const CLIP_SECONDS: [f64; 2] = [3.0, 0.5];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum LinkContent {
    /// Or its views, where no viewer can have the game.
    #[default]
    WholeRun,
    Clip,
    Views,
    /// The URL at which the user has put the file.
    File(String),
}

#[derive(Clone, Debug, Default)]
pub struct LinkRequest {
    pub viewer: String,
    pub content: LinkContent,
    /// Without one, a report opens just before its bug.
    pub tick: Option<Tick>,
    pub selection: Option<Path>,
}

#[derive(Clone, Debug)]
pub enum Linked {
    Made {
        url: String,
        warnings: Vec<String>,
    },
    /// With the reason.
    TooLong(String),
}

pub fn link(recording: &Recording, request: &LinkRequest, catalog: &Catalog, job: &Job) -> Result<Linked, Error> {
    let LinkRequest { viewer, content, tick, selection } = request;
    let file = if let LinkContent::File(url) = content { Some(url) } else { None };
    if let Some(address) = file.into_iter().chain([viewer]).find(|address| !is_web_address(address)) {
        return Err(Error::new(format!("`{address}` is not a web address")).help("Begin it with https:// or http://."));
    }
    let span = recording.source.span();
    if let Some(tick) = tick.filter(|tick| !span.contains(*tick)) {
        return Err(Error::new(format!("there is no tick {tick}")).help(format!("The run has {span}.")));
    }
    let url = |target, tick| Link { target, tick, selection: selection.clone() }.url(viewer);
    let is_playable = |timeline: &crate::timeline::Timeline| timeline.backend().runs_in_a_page();
    let can_be_session = recording.session.is_some() && recording.source.timeline().is_none_or(is_playable);
    let mut warnings = Vec::new();
    let url = match (content, &recording.session) {
        (LinkContent::File(file), _) => url(Target::File(file.clone()), *tick)?,
        (LinkContent::WholeRun, Some(whole)) if can_be_session => {
            let mut whole = whole.clone();
            if let Some(timeline) = recording.source.timeline() {
                whole.branch_mut().history = timeline.finalized(job)?.into();
            }
            url(Target::Run(session::pack(&whole, *tick, catalog, &mut warnings)?), *tick)?
        }
        (LinkContent::Clip, _) if can_be_session => {
            let range = clip_range(recording, *tick);
            let tick = tick.map(|tick| tick - range.from.0);
            let part = super::excerpt(recording, range, catalog, job)?;
            warnings.push(format!("The link holds {range}, which it counts from 0."));
            url(Target::Run(session::pack(&part, tick, catalog, &mut warnings)?), tick)?
        }
        _ => {
            let focus = tick.or(recording.session.as_ref().and_then(|session| Some(session.report()?.tick)));
            let range = clip_range(recording, *tick);
            let run = views::pack(recording, range, focus.unwrap_or(range.to), catalog, &mut warnings, job)?;
            url(Target::Run(run), *tick)?
        }
    };
    Ok(if url.len() > MAX_CHARACTERS {
        Linked::TooLong(format!("the link would have {} characters, and the limit is {MAX_CHARACTERS}", url.len()))
    } else {
        Linked::Made { url, warnings }
    })
}

/// The report's, unless the tick is elsewhere.
fn clip_range(recording: &Recording, tick: Option<Tick>) -> TickRange {
    let span = recording.span_with_states();
    let rate = recording.source.pace().unwrap_or(Pace::OF_A_TRACE).playback_ticks_per_second();
    let [before, after] = CLIP_SECONDS.map(|seconds| (seconds * rate) as u32);
    let of_report = recording.session.as_ref().and_then(render::bug_range);
    let range = of_report.filter(|range| tick.is_none_or(|tick| range.contains(tick))).unwrap_or_else(|| {
        let focus = tick.unwrap_or(span.to);
        TickRange::new(span.clamp(focus - before), span.clamp(focus + after))
    });
    // A crash's tick has no state, and a clip needs its input.
    TickRange::new(range.from, if range.to == span.to { recording.source.span().to } else { range.to })
}
