//! The Random panel: the run's draws by line of code, their plots, and whether they are fair.

mod plots;

use eframe::egui::{self, Color32, ComboBox, DragValue, Grid, Id, Key, Label, RichText, ScrollArea, Sense, Ui};

use crate::analysis::random::{DrawFilter, DrawSource, Experiment, Fairness, FairnessReport};
use crate::base::words;
use crate::game::random::ParkMiller;
use crate::inspect::Number;
use crate::model::{SiteOdds, Statistics, StatisticsSource, WorkspaceCommand};
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme::{self, Theme};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};

pub const KIND: PanelKind =
    PanelKind::of::<RandomPanel>("Random", Key::D, "Each random draw, its plots, and tests of fairness").beside(&[]);

/// Enough to see any pattern, and quick enough to follow a drag.
const MAX_LABORATORY_DRAWS: u32 = 200_000;

const COLUMN_LEFTS: [f32; 3] = [3.0, 52.0, 100.0];

#[derive(Clone, Copy, Default, PartialEq)]
enum Laboratory {
    #[default]
    Session,
    Laboratory,
}

#[derive(Default)]
struct RandomPanel {
    bench: Laboratory,
    filter: DrawFilter,
    only_visible_ticks: bool,
    experiment: Experiment,
    /// The serial number of the statistics that `picked` is from.
    shown: Option<u64>,
    /// The draws that a click on a plot picked, as indices into the report, and what they are.
    picked: Option<(String, Vec<usize>)>,
}

impl Panel for RandomPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        self.filter.ticks = self.only_visible_ticks.then(|| axis.scale(ui.max_rect()).visible());
        let source = if self.bench == Laboratory::Session {
            StatisticsSource::Session(self.filter.clone())
        } else {
            StatisticsSource::Laboratory(self.experiment)
        };
        if view.work.random_statistics.lacks(&source, view.work.indexer()) {
            view.send(WorkspaceCommand::TestRandomDraws(source));
        }
        let statistics = view.work.random_statistics.latest.clone();
        let serial = statistics.as_ref().map(|statistics| statistics.serial);
        if self.shown != serial {
            self.shown = serial;
            self.picked = None;
        }
        egui::Panel::left("random controls")
            .exact_size(268.0)
            .resizable(false)
            .frame(Default::default())
            .show_separator_line(false)
            .show(ui, |ui| {
                ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    ui.set_max_width(256.0);
                    self.controls(ui, view, statistics.as_deref());
                    for statistics in statistics.iter().filter(|statistics| !statistics.report.draws.is_empty()) {
                        verdicts(ui, view.theme, statistics, self.filter.site.is_none());
                    }
                });
            });
        let Some(statistics) = statistics.filter(|statistics| !statistics.report.draws.is_empty()) else {
            let text = "No random draws here. A game's draws from `tickscope::rng` appear with their line of code; the Laboratory tests the bare generator.";
            return widgets::empty_state(ui, text);
        };
        let lower = egui::Panel::bottom("random draws").exact_size(ui.available_height() * 0.5).resizable(false);
        let picked_point = lower.frame(Default::default()).show_separator_line(false).show(ui, |ui| {
            let room = ui.available_rect_before_wrap().shrink2([0.0, 3.0].into());
            let (list, square) =
                room.split_left_right_at_x(room.right() - (room.height() - 16.0).min(room.width() * 0.42));
            let list = egui::UiBuilder::new().max_rect(list.with_max_x(list.right() - 6.0));
            ui.scope_builder(list, |ui| self.draws(ui, view, axis, &statistics));
            plots::lattice(ui, &statistics.report, square)
        });
        let picked = plots::histogram(ui, &statistics.report, ui.available_rect_before_wrap()).or(picked_point.inner);
        self.picked = picked.or(self.picked.take());
    }
}

impl RandomPanel {
    fn controls(&mut self, ui: &mut Ui, view: &View<'_>, statistics: Option<&Statistics>) {
        ui.horizontal(|ui| {
            widgets::choose(ui, &mut self.bench, Laboratory::Session, "This run");
            widgets::choose(ui, &mut self.bench, Laboratory::Laboratory, "Laboratory");
        });
        if self.bench == Laboratory::Laboratory {
            let Experiment { seed, multiplier, count } = &mut self.experiment;
            let fields = [
                ("Seed", DragValue::new(seed).range(0..=ParkMiller::PERIOD)),
                ("Multiplier", DragValue::new(multiplier).range(1..=ParkMiller::PERIOD)),
                ("Count", DragValue::new(count).range(1..=MAX_LABORATORY_DRAWS).speed(20)),
            ];
            Grid::new("experiment").show(ui, |ui| {
                for (name, _) in fields.iter() {
                    ui.weak(*name);
                }
                ui.end_row();
                for (name, field) in fields {
                    ui.add(field).accessible_name(name);
                }
            });
            ui.horizontal(|ui| {
                ui.weak("Try");
                for multiplier in [10, ParkMiller::MULTIPLIER] {
                    widgets::choose(
                        ui,
                        &mut self.experiment.multiplier,
                        multiplier,
                        format!("multiplier {multiplier}"),
                    );
                }
            });
            return;
        }
        let sites = statistics.map_or(&[][..], |statistics| &statistics.sites);
        let chosen = match (&self.filter.stream, &self.filter.site) {
            (Some(stream), Some(site)) => format!("{stream}, {}", file_and_line(site)),
            (Some(stream), None) => stream.clone(),
            _ => "All streams".to_owned(),
        };
        let choices = ComboBox::from_id_salt("origin")
            .width(250.0)
            .truncate()
            .selected_text(chosen)
            .show_ui(ui, |ui| self.origins(ui, sites));
        choices.response.accessible_name("Stream and call site");
        ui.checkbox(&mut self.only_visible_ticks, "Only the ticks in the timeline's view");
        // A skew at one line is easily lost among the fair draws of all the others.
        let is_pooled = self.filter.site.is_none();
        for SiteOdds { origin, .. } in sites.iter().filter(|site| site.verdict == Fairness::Unfair && is_pooled) {
            if ui.button(RichText::new(format!("Show only {}", origin.stream)).color(view.theme.error)).clicked() {
                self.filter = DrawFilter::only(origin, None);
            }
        }
    }

    fn origins(&mut self, ui: &mut Ui, sites: &[SiteOdds]) {
        let ticks = self.filter.ticks;
        ui.selectable_value(&mut self.filter, DrawFilter { ticks, ..DrawFilter::default() }, "All streams");
        for stream in sites.chunk_by(|a, b| a.origin.stream == b.origin.stream) {
            let name = stream[0].origin.stream;
            if stream.len() > 1 {
                ui.selectable_value(
                    &mut self.filter,
                    DrawFilter { stream: Some(name.to_owned()), site: None, ticks },
                    format!("{name}, every line"),
                );
            }
            for SiteOdds { origin, verdict, .. } in stream {
                let label = format!("{name}, {}: {}", file_and_line(&origin.site.to_string()), verdict.words());
                ui.selectable_value(&mut self.filter, DrawFilter::only(origin, ticks), label);
            }
        }
    }

    fn draws(
        &mut self,
        ui: &mut Ui,
        view: &mut View<'_>,
        axis: &mut TimeAxis,
        Statistics { report, log, .. }: &Statistics,
    ) {
        let count = self.picked.as_ref().map_or(report.draws.len(), |(_, indices)| indices.len());
        ui.horizontal(|ui| {
            if self.picked.is_some() && ui.small_button("All").accessible_name("List all draws").clicked() {
                self.picked = None;
            }
            let title =
                format!("{} {}", words::counted(count, "draw"), self.picked.as_ref().map_or("", |(what, _)| what));
            ui.add(Label::new(RichText::new(title.trim_end()).small().weak()).truncate());
        });
        let (_, header) = ui.allocate_space([ui.available_width(), 12.0].into());
        let headings = if self.bench == Laboratory::Session {
            ["tick", "result", "drawn at"]
        } else {
            ["number", "result", "from"]
        };
        for (x, heading) in COLUMN_LEFTS.into_iter().zip(headings) {
            text_in(ui.painter(), header.with_min_x(header.left() + x), heading, theme::small_font(), view.theme.text);
        }
        let index_of = |row: usize| self.picked.as_ref().map_or(Some(row), |(_, indices)| indices.get(row).copied());
        widgets::rows(ui, "draws", count, None, |ui, row, rect| {
            let Some(drawn) = index_of(row).and_then(|index| report.draws.get(index)) else { return };
            let DrawSource { stream, site, .. } = log.origin(drawn);
            let result = Number::Double(drawn.result).brief();
            let is_played = self.bench == Laboratory::Session;
            let raw = drawn.raw.map_or("reported by the game".to_owned(), |raw| format!("raw {raw}"));
            let label = || {
                if is_played {
                    format!("Draw {result} at tick {}", drawn.tick)
                } else {
                    format!("Draw {result}, number {}", drawn.tick)
                }
            };
            let response = widgets::labelled(ui, rect, Id::unique(("draw", row)), Sense::click(), label);
            widgets::highlight_row(ui, &response, is_played && drawn.tick == view.work.playhead());
            let detail = if is_played { file_and_line(&site.to_string()).to_owned() } else { raw.clone() };
            let columns = [
                (drawn.tick.to_string(), view.theme.weak),
                (result.clone(), view.theme.text),
                (detail, view.theme.weak),
            ];
            for (x, (text, color)) in COLUMN_LEFTS.iter().zip(&columns) {
                text_in(ui.painter(), rect.with_min_x(rect.left() + x), text, theme::small_font(), *color);
            }
            if is_played {
                axis.link(view, &response, drawn.tick);
                response.on_hover_ui(|ui| {
                    ui.label(format!(
                        "{} at tick {}\n{stream}, {site}\n{}\n{raw}",
                        drawn.result,
                        drawn.tick,
                        log.asked(drawn)
                    ));
                });
            }
        });
    }
}

fn file_and_line(site: &str) -> &str {
    site.rsplit('/').next().unwrap_or(site)
}

pub fn verdict_color(theme: &Theme, verdict: Fairness) -> Color32 {
    match verdict {
        Fairness::TooFew => theme.weak,
        Fairness::Fair => theme.accent,
        Fairness::Suspicious => theme.changed,
        Fairness::Unfair => theme.error,
    }
}

/// The worst verdict: that of the draws together, or of one of `sites`.
pub fn headline(ui: &mut Ui, theme: &Theme, report: &FairnessReport, sites: &[SiteOdds]) {
    let draws = words::counted(report.draws.len(), "draw");
    let (verdict, text) = match sites.iter().max_by_key(|site| site.verdict) {
        Some(site) if site.verdict > report.verdict().max(Fairness::Fair) => {
            (site.verdict, site.origin.stream.to_owned())
        }
        // No line has enough draws to be cleared.
        Some(site) if site.verdict == Fairness::TooFew && report.verdict() == Fairness::Fair => (site.verdict, draws),
        _ => (report.verdict(), draws),
    };
    ui.label(RichText::new(format!("{text}: {}", verdict.words())).size(15.0).color(verdict_color(theme, verdict)));
}

fn verdicts(ui: &mut Ui, theme: &Theme, Statistics { report, sites, .. }: &Statistics, is_pooled: bool) {
    let color = |verdict| verdict_color(theme, verdict);
    headline(ui, theme, report, if is_pooled { sites } else { &[] });
    if is_pooled && sites.len() > 1 {
        widgets::footnote(ui, theme.weak, "Taken together, which can hide a skew at one line:");
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    for test in &report.tests {
        let p = test.p.map(|_| format!(" (p {}, n {})", test.p_text(), test.samples)).unwrap_or_default();
        let name = test.name;
        ui.label(
            RichText::new(format!("{name}: {}{p}", test.verdict.words()))
                .small()
                .color(color(test.verdict).lerp_to_gamma(theme.text, 0.4)),
        )
        .on_hover_text(format!(
            "{}: {}\np is the chance that fair draws would look at least this odd.",
            test.name, test.question
        ));
    }
}
