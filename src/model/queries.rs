//! The user's expressions, checked.
//!
//! [`Queries`] is made anew from the annotations whenever they change. It holds the breakpoints and
//! watches for the frame worker, and the queries for the indexer with the keys by which panels find the results.

use std::collections::HashMap;
use std::sync::Arc;

use super::run_view::{Frame, Priority, QueryKey, WantedQuery};
use crate::analysis::indexer::Query;
use crate::analysis::{ArmedBreakpoint, ArmedBreakpoints, CodeBreaks, Template};
use crate::condition::{Diagnostic, Expression, Part, SymbolTable};
use crate::inspect::{Path, Shape};
use crate::session::{Annotations, Breakpoint, OnHit, Report};

#[derive(Default)]
pub struct Queries {
    /// The user has switched all breakpoints off.
    pub are_breakpoints_off: bool,
    pub(super) draft_text: String,
    pub draft: Option<QueryKey>,
    /// In the order of the annotations: the name of each one's result, or what is wrong with it.
    pub breakpoints: Vec<Result<QueryKey, Diagnostic>>,
    pub assertions: Vec<Result<QueryKey, Diagnostic>>,
    /// The report's situation and failure, where they are valid.
    pub report: [Option<QueryKey>; 2],
    pub tracks: Vec<Result<QueryKey, Diagnostic>>,
    pub watches: Vec<Result<Expression, Diagnostic>>,
    /// By the text of each enabled breakpoint, and of the draft. A frame has their values among its watches.
    pub parts: HashMap<String, Vec<Part>>,
    /// One for each control of each player.
    pub inputs: Vec<QueryKey>,
    /// The buttons, axes and keys that those are for.
    pub controls: Vec<String>,
    /// The thing whose trail is shown, and the curves of its coordinates.
    pub trail: Option<(Path, [QueryKey; 2])>,
    /// The lane of the value that changes with the scene's place.
    pub(super) place: Option<QueryKey>,
    /// The coordinates of the thing whose trail is shown.
    pub(super) trajectory: Option<Arc<[Expression; 2]>>,
    pub(super) armed_breakpoints: Arc<ArmedBreakpoints>,
    /// The key of the hits of each armed breakpoint.
    pub(super) armed_keys: Vec<QueryKey>,
    pub(super) watch_list: Arc<Vec<Expression>>,
    pub(super) for_indexer: Vec<WantedQuery>,
}

impl Queries {
    pub(super) fn check(&mut self, annotations: &Annotations, report: Option<&Report>, symbols: &SymbolTable) {
        self.for_indexer = vec![WantedQuery::new(QueryKey::Overview, Query::Overview, Priority::Automatic)];
        self.trail = None;
        self.place = None;
        self.armed_keys = Vec::new();
        let mut armed_breakpoints = ArmedBreakpoints {
            conditions: Vec::new(),
            code: if self.are_breakpoints_off { CodeBreaks::ForcedOnly } else { CodeBreaks::All },
        };
        self.breakpoints.clear();
        for breakpoint in &annotations.breakpoints {
            let checked = self.ask_hits(breakpoint, symbols);
            if let (true, OnHit::Stop, Ok((condition, query_key))) =
                (breakpoint.enabled && !self.are_breakpoints_off, breakpoint.on_hit, &checked)
            {
                let name = Template::parse(breakpoint.title(), symbols);
                armed_breakpoints.conditions.push(ArmedBreakpoint {
                    condition: condition.clone(),
                    name,
                    from_hit: breakpoint.from_hit,
                });
                self.armed_keys.push(query_key.clone());
            }
            self.breakpoints.push(checked.map(|(_, query_key)| query_key));
        }
        self.armed_breakpoints = Arc::new(armed_breakpoints);
        let conditions = annotations.assertions.iter().map(|assertion| Breakpoint::on(&assertion.condition));
        self.assertions = conditions.map(|condition| Ok(self.ask_hits(&condition, symbols)?.1)).collect();
        let report = report.cloned().unwrap_or_default();
        self.report = [report.given, report.failure]
            .map(|text| self.ask_hits(&Breakpoint::on(&text), symbols).ok().map(|(_, query_key)| query_key));
        self.draft = self.ask_hits(&Breakpoint::on(&self.draft_text), symbols).ok().map(|(_, query_key)| query_key);
        self.watches = annotations.watches.iter().map(|text| Expression::parse(text, symbols)).collect();
        let enabled = annotations.breakpoints.iter().filter(|breakpoint| breakpoint.enabled);
        let explained = enabled.map(|breakpoint| &breakpoint.condition).chain([&self.draft_text]);
        let parts_of = |text: &String| Some((text.clone(), Expression::condition(text, symbols).ok()?.parts(symbols)));
        self.parts = explained.filter_map(parts_of).collect();
        let parts = self.parts.values().flatten().map(|part| &part.expression);
        self.watch_list = Arc::new(self.watches.iter().flatten().chain(parts).cloned().collect());
        self.tracks = annotations.tracks.iter().map(|text| self.ask_values(text, Priority::User, symbols)).collect();
        let controls = (0..symbols.players).flat_map(|player| {
            let owner = if symbols.players == 1 { "input".to_owned() } else { format!("input[{player}]") };
            let names = self.controls.iter().map(String::as_str);
            names.chain(symbols.has_commands.then_some("command")).map(move |name| format!("{owner}.{name}"))
        });
        let controls: Vec<_> = controls.collect();
        self.inputs =
            controls.into_iter().filter_map(|text| self.ask_values(&text, Priority::Automatic, symbols).ok()).collect();
    }

    fn ask_hits(
        &mut self,
        breakpoint: &Breakpoint,
        symbols: &SymbolTable,
    ) -> Result<(Expression, QueryKey), Diagnostic> {
        let condition = Expression::condition(&breakpoint.condition, symbols)?;
        let name = Template::parse(&breakpoint.name, symbols);
        // A plain name is no part of the result, so renaming does not search again.
        let message = if name.expressions().next().is_some() { breakpoint.name.clone() } else { String::new() };
        let query_key = QueryKey::Hits { condition: breakpoint.condition.clone(), message };
        self.for_indexer.push(WantedQuery::new(
            query_key.clone(),
            Query::Hits(condition.clone(), name),
            Priority::User,
        ));
        Ok((condition, query_key))
    }

    fn ask_values(&mut self, text: &str, priority: Priority, symbols: &SymbolTable) -> Result<QueryKey, Diagnostic> {
        let expression = Expression::parse(text, symbols)?;
        let (query_key, query) = match expression.shape().as_seen() {
            Shape::Number | Shape::Unseen => (QueryKey::Curve(text.to_owned()), Query::Curve(expression)),
            _ => (QueryKey::Spans(text.to_owned()), Query::Lane(expression)),
        };
        self.for_indexer.push(WantedQuery::new(query_key.clone(), query, priority));
        Ok(query_key)
    }

    pub(super) fn follow_place(&mut self, frame: Option<&Frame>, symbols: &SymbolTable) {
        let Some(place) = frame.and_then(|frame| frame.scene.place.as_ref()).filter(|_| self.place.is_none()) else {
            return;
        };
        let text = place.path.to_string();
        let Ok(expression) = Expression::parse(&text, symbols) else { return };
        let query_key = self.place.insert(QueryKey::Spans(text)).clone();
        // Before those of the trail, which are the last.
        self.for_indexer.insert(0, WantedQuery::new(query_key, Query::Lane(expression), Priority::Automatic));
    }

    /// The trail is that of the selected thing or, with none selected, of the one drawn on top.
    pub(super) fn follow_selection(&mut self, selection: Option<&Path>, frame: Option<&Frame>, symbols: &SymbolTable) {
        let Some((frame, entity)) = frame.and_then(|frame| Some((frame, frame.scene.featured(selection)?))) else {
            return;
        };
        if self.trail.as_ref().is_some_and(|(path, _)| *path == entity.path) {
            return;
        }
        // Only the last two, which were added for it: the user may be plotting the same curves.
        self.for_indexer.truncate(self.for_indexer.len() - self.trail.take().map_or(0, |(_, curves)| curves.len()));
        let position = symbols.schema.positions.at(&frame.now.state, &entity.path);
        let ask = |coordinate: &Path| {
            let text = coordinate.to_string();
            Some((QueryKey::Curve(text.clone()), Expression::parse(&text, symbols).ok()?))
        };
        if let Some([Some(x), Some(y)]) = position.map(|position| position.paths.each_ref().map(ask)) {
            self.trail = Some((entity.path.clone(), [x.0.clone(), y.0.clone()]));
            if self.trajectory.as_ref().is_none_or(|trajectory| trajectory[0].text() != x.1.text()) {
                self.trajectory = Some(Arc::new([x.1.clone(), y.1.clone()]));
            }
            let curve =
                |(query_key, expression)| WantedQuery::new(query_key, Query::Curve(expression), Priority::Automatic);
            self.for_indexer.extend([x, y].map(curve));
        }
    }
}
