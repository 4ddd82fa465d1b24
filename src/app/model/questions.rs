//! The user's expressions, checked, and what they ask of the stage and the survey.

use std::sync::Arc;

use super::{Shot, Subject};
use crate::analysis::survey::Question;
use crate::analysis::{Alarm, Alarms, CodeBreaks, Template};
use crate::condition::{Expression, Mistake, Vocabulary};
use crate::inspect::{Path, Position, Shape};
use crate::session::{Annotations, Breakpoint, OnHit, Report};

#[derive(Default)]
pub struct Questions {
    /// The global switch.
    pub is_silenced: bool,
    pub(super) draft_text: String,
    pub draft: Option<Subject>,
    /// In the order of the annotations: the name of each one's answer, or what is wrong with it.
    pub breakpoints: Vec<Result<Subject, Mistake>>,
    pub assertions: Vec<Result<Subject, Mistake>>,
    /// The report's situation and failure, where they are valid.
    pub report: [Option<Subject>; 2],
    pub tracks: Vec<Result<Subject, Mistake>>,
    pub watches: Vec<Result<Expression, Mistake>>,
    /// One for each control of each player.
    pub inputs: Vec<Subject>,
    /// The thing whose trail is shown, and the curves of its coordinates.
    pub trail: Option<(Path, [Subject; 2])>,
    /// Its coordinates.
    pub(super) course: Option<Arc<[Expression; 2]>>,
    pub(super) alarms: Arc<Alarms>,
    /// The subject of each alarm.
    pub(super) alarm_subjects: Vec<Subject>,
    pub(super) watch_list: Arc<Vec<Expression>>,
    pub(super) subjects: Vec<(Subject, Question)>,
}

impl Questions {
    pub(super) fn check(&mut self, annotations: &Annotations, report: Option<&Report>, vocabulary: &Vocabulary) {
        (self.subjects, self.trail, self.alarm_subjects) =
            (vec![(Subject::Overview, Question::Overview)], None, Vec::new());
        let mut alarms = Alarms {
            conditions: Vec::new(),
            code: if self.is_silenced { CodeBreaks::ForcedOnly } else { CodeBreaks::All },
        };
        self.breakpoints.clear();
        for breakpoint in &annotations.breakpoints {
            let checked = self.ask_hits(breakpoint, vocabulary);
            if let (true, OnHit::Stop, Ok((condition, subject))) =
                (breakpoint.enabled && !self.is_silenced, breakpoint.on_hit, &checked)
            {
                let name = Template::parse(breakpoint.title(), vocabulary);
                alarms.conditions.push(Alarm { condition: condition.clone(), name, from_hit: breakpoint.from_hit });
                self.alarm_subjects.push(subject.clone());
            }
            self.breakpoints.push(checked.map(|(_, subject)| subject));
        }
        self.alarms = Arc::new(alarms);
        let conditions = annotations.assertions.iter().map(|assertion| Breakpoint::on(&assertion.condition));
        self.assertions = conditions.map(|condition| Ok(self.ask_hits(&condition, vocabulary)?.1)).collect();
        let report = report.cloned().unwrap_or_default();
        self.report = [report.given, report.failure]
            .map(|text| self.ask_hits(&Breakpoint::on(&text), vocabulary).ok().map(|(_, subject)| subject));
        self.draft = self.ask_hits(&Breakpoint::on(&self.draft_text), vocabulary).ok().map(|(_, subject)| subject);
        self.watches = annotations.watches.iter().map(|text| Expression::parse(text, vocabulary)).collect();
        self.watch_list = Arc::new(self.watches.iter().flatten().cloned().collect());
        self.tracks = annotations.tracks.iter().map(|text| self.ask_values(text, vocabulary)).collect();
        let controls = (0..vocabulary.players).flat_map(|player| {
            let owner = if vocabulary.players == 1 { "input".to_owned() } else { format!("input[{player}]") };
            let names = vocabulary.controls.iter().flat_map(|controls| controls.names());
            names.chain(vocabulary.has_commands.then_some("command")).map(move |name| format!("{owner}.{name}"))
        });
        self.inputs = controls.filter_map(|text| self.ask_values(&text, vocabulary).ok()).collect();
    }

    fn ask_hits(&mut self, breakpoint: &Breakpoint, vocabulary: &Vocabulary) -> Result<(Expression, Subject), Mistake> {
        let (condition, name) =
            (Expression::condition(&breakpoint.condition, vocabulary)?, Template::parse(&breakpoint.name, vocabulary));
        // A plain name is no part of the answer, so renaming does not search again.
        let message = if name.expressions().next().is_some() { breakpoint.name.clone() } else { String::new() };
        let subject = Subject::Hits { condition: breakpoint.condition.clone(), message };
        self.subjects.push((subject.clone(), Question::Hits(condition.clone(), name)));
        Ok((condition, subject))
    }

    fn ask_values(&mut self, text: &str, vocabulary: &Vocabulary) -> Result<Subject, Mistake> {
        let expression = Expression::parse(text, vocabulary)?;
        let (subject, question) = match expression.shape().as_seen() {
            Shape::Number | Shape::Unseen => (Subject::Curve(text.to_owned()), Question::Curve(expression)),
            _ => (Subject::Lane(text.to_owned()), Question::Lane(expression)),
        };
        self.subjects.push((subject.clone(), question));
        Ok(subject)
    }

    /// The trail is that of the selected thing or, with none selected, of the one drawn on top.
    pub(super) fn follow_selection(&mut self, selection: Option<&Path>, shot: Option<&Shot>, vocabulary: &Vocabulary) {
        let Some((shot, entity)) = shot.and_then(|shot| Some((shot, shot.scene.featured(selection)?))) else { return };
        if self.trail.as_ref().is_some_and(|(path, _)| *path == entity.path) {
            return;
        }
        // Only the last two, which were added for it: the user may be plotting the same curves.
        self.subjects.truncate(self.subjects.len() - self.trail.take().map_or(0, |(_, curves)| curves.len()));
        let position = shot.now.state.get(&entity.path.0).and_then(Position::of);
        let ask = |steps: &Path| {
            let text = entity.path.extended(&steps.0).to_string();
            Some((Subject::Curve(text.clone()), Expression::parse(&text, vocabulary).ok()?))
        };
        if let Some([Some(x), Some(y)]) = position.map(|position| position.paths.each_ref().map(ask)) {
            self.trail = Some((entity.path.clone(), [x.0.clone(), y.0.clone()]));
            if self.course.as_ref().is_none_or(|course| course[0].text() != x.1.text()) {
                self.course = Some(Arc::new([x.1.clone(), y.1.clone()]));
            }
            self.subjects.extend([x, y].map(|(subject, expression)| (subject, Question::Curve(expression))));
        }
    }
}
