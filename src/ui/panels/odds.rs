//! The Odds panel: how often each outcome came up, beside how often it was meant to.

use std::cmp::Reverse;

use eframe::egui::{Id, Key, Rect, RichText, ScrollArea, Sense, Stroke, Ui, vec2};

use super::random::{headline, verdict_color};
use crate::analysis::random::Bar;
use crate::base::{SourceLine, words};
use crate::game::{Distribution, Terms};
use crate::model::{SiteOdds, Statistics, StatisticsSource, WorkspaceCommand};
use crate::ui::action::Message;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};

pub const KIND: PanelKind =
    PanelKind::of::<OddsPanel>("Odds", Key::O, "How often each random outcome came up, against what was meant")
        .beside(&["Explore", "Breakpoints", "Compare"])
        .for_replays();

const NAME_WIDTH: f32 = 80.0;
const FIGURES_WIDTH: f32 = 150.0;
/// More than this are better seen in the Random panel's histogram.
const MAX_OUTCOMES: usize = 20;

#[derive(Default)]
struct OddsPanel;

impl Panel for OddsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let work = view.work;
        if work.odds.lacks(&StatisticsSource::ALL_DRAWS, work.indexer()) {
            view.send(WorkspaceCommand::CountOdds);
        }
        let Some(statistics) = work.odds.latest.as_ref().filter(|statistics| !statistics.sites.is_empty()) else {
            return widgets::empty_state(
                ui,
                "This run has rolled no dice yet. Each outcome of a random draw is counted here, beside the odds that were meant.",
            );
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            show_odds(ui, statistics, &work.terms, |ui, place| view.link_to_line(&ui.link(place.brief()), place));
            ui.add_space(4.0);
            if ui.button("Show the tests and plots").clicked() {
                view.send(Message::ShowPanel("Random"));
            }
        });
    }
}

/// The least fair first. `show_place` shows a draw's line of source.
pub(super) fn show_odds(
    ui: &mut Ui,
    statistics: &Statistics,
    terms: &Terms,
    mut show_place: impl FnMut(&mut Ui, &SourceLine),
) {
    let mut sites: Vec<_> = statistics.sites.iter().collect();
    sites.sort_by_key(|site| (Reverse(site.verdict), site.outcomes.is_none()));
    headline(ui, theme::of(ui), &statistics.report, &statistics.sites);
    for site in sites {
        show_site(ui, site, terms, &mut show_place);
    }
}

fn show_site(ui: &mut Ui, site: &SiteOdds, terms: &Terms, show_place: impl FnOnce(&mut Ui, &SourceLine)) {
    ui.add_space(2.0);
    ui.horizontal_wrapped(|ui| {
        let stream = site.origin.stream;
        let name = if site.outcomes.is_some() { stream.to_owned() } else { format!("{stream} (bare numbers)") };
        ui.strong(name).on_hover_text(site.origin.site.to_string());
        ui.label(RichText::new(site.verdict.words()).color(verdict_color(theme::of(ui), site.verdict)));
        ui.weak(format!("in {}, at", words::counted(site.draws, "draw")));
        show_place(ui, &site.origin.site.source_line());
    });
    let Some((asked, bars)) = site.outcomes.as_ref().filter(|(_, bars)| bars.len() <= MAX_OUTCOMES) else { return };
    let names = terms.outcomes_of(site.origin.stream);
    let most = bars.iter().map(|bar| bar.expected.max(bar.count as f64)).fold(1.0, f64::max);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, bar) in bars.iter().enumerate() {
            let usual =
                if let (Distribution::Chance(_), 0 | 1) = (asked, index) { ["no", "yes"][index] } else { &bar.label };
            let name = names.get(index).map_or(usual, String::as_str);
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT - 2.0));
            show_outcome(ui, site, (name, bar), most, rect);
        }
    });
}

/// The bar is what came up, and the line across it what was meant.
fn show_outcome(ui: &Ui, site: &SiteOdds, (name, bar): (&str, &Bar), most: f64, rect: Rect) {
    let theme = theme::of(ui);
    let share = |count: f64| percentage(count / site.draws as f64);
    let figures = format!("{} ({}), meant {}", share(bar.count as f64), bar.count, share(bar.expected));
    let id = Id::unique(("odds", site.origin.stream, site.origin.site, &bar.label));
    let response = widgets::labelled(ui, rect, id, Sense::hover(), || format!("{name}: {figures}"));
    let [low, high] = bar.band;
    response.on_hover_text(format!("Fair draws give {low:.0} to {high:.0} of these, 95 times in 100."));
    let color = if (low..=high).contains(&(bar.count as f64)) { theme.accent } else { theme.changed };
    let (label, rest) = rect.split_left_right_at_x(rect.left() + NAME_WIDTH);
    let (track, text) = rest.split_left_right_at_x((rect.right() - FIGURES_WIDTH).max(rest.left()));
    let track = track.shrink2(vec2(4.0, 4.0));
    let x = |count: f64| track.left() + track.width() * (count / most) as f32;
    let painter = ui.painter();
    text_in(painter, label.with_min_x(label.left() + 8.0), name, theme::small_font(), theme.text);
    painter.rect_filled(track.with_max_x(x(bar.count as f64)), 2.0, color.gamma_multiply(0.8));
    painter.vline(x(bar.expected), track.expand(2.0).y_range(), Stroke::new(1.5, theme.strong));
    text_in(painter, text.with_min_x(text.left() + 4.0), &figures, theme::small_font(), theme.text);
}

/// A rare outcome keeps its digits.
fn percentage(share: f64) -> String {
    let percent = share * 100.0;
    let decimals = if percent == 0.0 || percent >= 10.0 {
        0
    } else if percent >= 1.0 {
        1
    } else {
        2
    };
    format!("{percent:.decimals$}%")
}
