//! Names, and the fields and elements reached from them.

use super::{Checked, Checker, Slot};
use crate::base::words;
use crate::condition::diagnostic::{Diagnostic, Span};
use crate::condition::parse::{Form, Syntax};
use crate::condition::program::{Expectation, Op, RawPart, TickRead};
use crate::game::Controls;
use crate::inspect::{FieldFilter, Name, Path, RESERVED_NAMES, Segment, Shape, Value, Vector};

/// A step, with the text from the start of the path up to and including it.
type PathMember = (Segment, Span);

fn constant_named(name: &str) -> Option<Value> {
    match name {
        "None" | "null" => Some(Value::Null),
        "inf" => Some(Value::float(f64::INFINITY)),
        _ => None,
    }
}

impl<'a> Checker<'a> {
    pub(super) fn is_known_name(&self, name: &str) -> bool {
        self.root_names().contains(&name) || constant_named(name).is_some() || name == "state"
    }

    fn root_names(&self) -> Vec<&str> {
        let schema = &self.symbols.schema;
        let bound = self.scopes.iter().flat_map(|scope| scope.key.into_iter().chain([scope.element]));
        let aliases = schema.aliases.iter().map(|(alias, _)| alias.as_ref());
        let reserved = RESERVED_NAMES.into_iter().filter(|name| !schema.shape.names().contains(name));
        bound.chain(aliases).chain(schema.shape.names()).chain(reserved).collect()
    }

    pub(super) fn path(&mut self, syntax: &Syntax<'a>) -> Result<Checked, Diagnostic> {
        let mut root = syntax;
        let mut members = Vec::new();
        while let Form::Member(base, step) = &root.form {
            members.insert(0, (step.clone(), root.span.clone()));
            root = base;
        }
        let Form::Name(name) = root.form else {
            let base = self.check(root)?;
            return self.members_of(base, root.span.clone(), &members);
        };
        if let Some(depth) = self.scopes.iter().rposition(|scope| scope.element == name || scope.key == Some(name)) {
            return self.bound_name(depth, name, root.span.clone(), &members);
        }
        let schema = &self.symbols.schema;
        let is_field =
            schema.shape.as_seen().child(&Segment::named(name.to_owned())).is_some() || schema.alias(name).is_some();
        let reserved = match (name, &self.symbols.controls) {
            ("tick", _) => Checked::number(Op::Tick),
            ("input", Some(controls)) => return self.input(controls, root.span.clone(), &members),
            ("rng", controls) if self.symbols.has_log && (controls.is_some() || !is_field) => {
                return self.draw_count(syntax, &members);
            }
            ("input" | "rng", _) if !is_field => return Err(states_only(root.span.clone(), name)),
            _ => match constant_named(name) {
                Some(value) if !is_field => Checked::constant(value),
                _ => return self.state_path(name, root.span.clone(), members),
            },
        };
        self.members_of(reserved, root.span.clone(), &members)
    }

    fn state_path(&mut self, name: &str, root: Span, mut members: Vec<PathMember>) -> Result<Checked, Diagnostic> {
        let schema = &self.symbols.schema;
        let has_field = |name: &str| schema.shape.names().contains(&name);
        let reaches_past = |(step, _): &PathMember| matches!(step, Segment::Name(next) if RESERVED_NAMES.contains(&next.as_ref()) && has_field(next));
        let whole_text = root.start..members.last().map_or(root.end, |(_, span)| span.end);
        let leading = match schema.alias(name) {
            Some(target) => target.0.clone(),
            None if name == "state" && (!has_field("state") || members.first().is_some_and(reaches_past)) => Vec::new(),
            None if has_field(name) || matches!(schema.shape, Shape::Unseen | Shape::Open(_) | Shape::Map(_)) => {
                vec![Segment::named(name.to_owned())]
            }
            None => return Err(self.unknown_name(name, root)),
        };
        members.splice(0..0, leading.into_iter().map(|step| (step, root.clone())));

        // Extraction stops where the shape is an enum, and at an id; the rest is walked on the value.
        let mut shape = schema.shape.clone();
        let mut extracted = 0;
        for (position, member) in members.iter().enumerate() {
            let is_plain = !matches!(shape, Shape::Enum(_)) && !matches!(member.0, Segment::Id { .. });
            if extracted == position && is_plain {
                extracted += 1;
            }
            shape =
                self.member_shape(&shape, position.checked_sub(1).map_or(&root, |last| &members[last].1), member)?;
        }
        let steps: Vec<_> = members.into_iter().map(|(step, _)| step).collect();
        let (near, far) = steps.split_at(extracted);
        let mut filter = Some(FieldFilter::default());
        note_use(&mut filter, far);
        let slot = self.add_slot(Slot::State { steps: near.to_vec(), filter });
        let op = if far.is_empty() { slot } else { Op::Member(Box::new(slot), far.to_vec()) };
        let expectation = Expectation::Present { text: self.text[whole_text].to_owned(), path: Some(Path(steps)) };
        Ok(Checked { op: self.expect(expectation, op), shape })
    }

    fn unknown_name(&self, name: &str, span: Span) -> Diagnostic {
        let schema = &self.symbols.schema;
        let owns_it = |owner: &&str| {
            let path = schema.expand(&Path(vec![Segment::named((*owner).to_owned())]));
            let shape = path.0.iter().try_fold(&schema.shape, Shape::child);
            shape.is_some_and(|shape| matches!(shape, Shape::Struct(_)) && shape.names().contains(&name))
        };
        let is_control = self.symbols.controls.iter().flat_map(Controls::names).any(|control| control == name);
        let help = match self.root_names().into_iter().find(owns_it).or(is_control.then_some("input")) {
            Some(owner) => format!("Did you mean `{}.{name}`?", as_typed(owner, from_root)),
            None => suggest_as_typed(name, self.root_names(), from_root),
        };
        Diagnostic::new(span, format!("there is no `{name}`"), help)
    }

    fn bound_name(
        &mut self,
        depth: usize,
        name: &str,
        root: Span,
        members: &[PathMember],
    ) -> Result<Checked, Diagnostic> {
        let scope = &mut self.scopes[depth];
        let base = if scope.element == name {
            note_use(&mut scope.used, &members.iter().map(|(step, _)| step.clone()).collect::<Vec<_>>());
            Checked { op: Op::Element(depth), shape: scope.shape.clone() }
        } else {
            Checked { op: Op::Key(depth), shape: Shape::anything() }
        };
        self.members_of(base, root, members)
    }

    fn members_of(&mut self, base: Checked, mut reached: Span, members: &[PathMember]) -> Result<Checked, Diagnostic> {
        if members.is_empty() {
            return Ok(base);
        }
        let mut shape = base.shape;
        for member in members {
            shape = self.member_shape(&shape, &reached, member)?;
            reached = member.1.clone();
        }
        let op = Op::Member(Box::new(base.op), members.iter().map(|(step, _)| step.clone()).collect());
        Ok(Checked {
            op: self.expect(Expectation::Present { text: self.text[reached].to_owned(), path: None }, op),
            shape,
        })
    }

    fn member_shape(&self, shape: &Shape, owner: &Span, (step, span): &PathMember) -> Result<Shape, Diagnostic> {
        if let (Segment::Id { field, .. }, Some(element @ Shape::Struct(_))) = (step, shape.child(step)) {
            self.member_shape(element, owner, &(Segment::Name(field.clone()), span.clone()))?;
        }
        if let Some(child) = shape.child(step) {
            return Ok(child.clone());
        }
        let has_component = |text: &&str| Vector::parse(text).and_then(|vector| vector.component(step)).is_some();
        if matches!(shape, Shape::Text(_)) && shape.names().iter().any(has_component) {
            return Ok(Shape::Number);
        }
        if shape.is_unknown() {
            return Ok(Shape::Open(Box::new(
                shape.as_seen().child(step).map(Shape::as_seen).cloned().unwrap_or_default(),
            )));
        }
        let owner_text = &self.text[owner.clone()];
        let label = step.label();
        let help = match (shape, words::closest(&label, shape.names())) {
            (Shape::Struct(_) | Shape::Enum(_), Some(best)) => format!("Did you mean `{owner_text}{}`?", step_to(best)),
            (Shape::Struct(_) | Shape::Enum(_), None) => {
                suggest_as_typed(&label, shape.names(), |step| step.to_string())
            }
            (Shape::List(_), _) if matches!(step, Segment::Name(_)) => {
                format!("Pick an element, as in `{owner_text}[0]{step}`, or use `any` or `len`.")
            }
            (Shape::List(_), _) => "Elements are counted from 0.".to_owned(),
            (Shape::Tuple(items), _) => {
                format!("Use `{owner_text}.0` to `{owner_text}.{}`.", items.len().saturating_sub(1))
            }
            _ => format!("It is {}, with nothing inside.", shape.noun()),
        };
        let own_text = if span.end > owner.end { owner.end..span.end } else { span.clone() };
        Err(Diagnostic::new(own_text, format!("`{owner_text}` has no `{label}`"), help))
    }

    pub(super) fn index(&mut self, base: &Syntax<'a>, index: &Syntax<'a>) -> Result<Checked, Diagnostic> {
        let collection = self.check(base)?;
        let key = match index.form {
            // A variant as a map's key.
            Form::Name(name) if !self.is_known_name(name) && name.starts_with(char::is_uppercase) => {
                let member = (Segment::named(name.to_owned()), base.span.start..index.span.end + 1);
                return self.members_of(collection, base.span.clone(), &[member]);
            }
            _ => self.check(index)?,
        };
        let shape = self.element_shape(&collection.shape, base)?;
        let op = Op::Index(Box::new(collection.op), Box::new(key.op));
        let text = format!("{}[{}]", self.quote(base), self.quote(index));
        Ok(Checked { op: self.expect(Expectation::Present { text, path: None }, op), shape })
    }

    pub(super) fn element_shape(&self, collection: &Shape, syntax: &Syntax<'_>) -> Result<Shape, Diagnostic> {
        match collection {
            Shape::List(element) | Shape::Map(element) => Ok((**element).clone()),
            Shape::Tuple(items) if items.windows(2).all(|pair| pair[0] == pair[1]) => {
                Ok(items.first().cloned().unwrap_or_default())
            }
            // A trace cannot tell a map from a struct.
            Shape::Tuple(_) | Shape::Struct(_) | Shape::Unseen | Shape::Open(_) => Ok(Shape::anything()),
            other => {
                let message = format!("`{}` is {}, which has no elements", self.quote(syntax), other.noun());
                Err(Diagnostic::new(syntax.span.clone(), message, "Name a list or a map."))
            }
        }
    }

    fn input(&mut self, controls: &Controls, root: Span, members: &[PathMember]) -> Result<Checked, Diagnostic> {
        let (player, members) = match members {
            [(Segment::Number(player), span), rest @ ..] => {
                let players = self.symbols.players;
                let help = format!("This run has {}, counted from 0.", words::counted(players, "player"));
                let valid = usize::try_from(*player).ok().filter(|player| *player < players);
                (
                    valid.ok_or_else(|| Diagnostic::new(span.clone(), format!("there is no player {player}"), help))?,
                    rest,
                )
            }
            _ => (0, members),
        };
        let choices = || controls.names().chain(controls.other_names().map(|name| -> &str { name })).chain(["command"]);
        let [(step, span), rest @ ..] = members else {
            let help = format!("Pick one: {}.", words::listed(choices().map(|name| format!("`input.{name}`"))));
            return Err(Diagnostic::new(root, "`input` alone has no value", help));
        };
        let name = step.label();
        let point = || Shape::Struct(["x", "y"].map(|axis| (Name::Borrowed(axis), Shape::Number)).into());
        let raw = |part| TickRead::Raw { player, part };
        let (reading, shape) = match (controls.button(&name), controls.axis(&name), name.as_str()) {
            (Some(button), ..) => (TickRead::Button { player, button }, Shape::Bool),
            (_, Some(axis), _) => (TickRead::Axis { player, axis }, Shape::Number),
            (.., "pointer") if controls.pointer => (TickRead::Pointer { player }, point()),
            (.., "key") if controls.raw => {
                let [(key, span), after @ ..] = rest else {
                    return Err(Diagnostic::new(span.clone(), "which key?", "Write it like `input.key.Space`."));
                };
                let op = self.add_slot(Slot::Reading(raw(RawPart::Key(key.label()))));
                return self.members_of(Checked { op, shape: Shape::Bool }, span.clone(), after);
            }
            (.., "motion") if controls.raw => (raw(RawPart::Motion), point()),
            (.., "wheel") if controls.raw => (raw(RawPart::Wheel), point()),
            (.., "text") if controls.raw => (raw(RawPart::Text), Shape::Text(None)),
            (.., "dt") if controls.raw => (raw(RawPart::TimeStep), Shape::Number),
            (.., "command") => (TickRead::Command { player }, Shape::Text(None)),
            _ => {
                return Err(Diagnostic::new(
                    span.clone(),
                    format!("the game has no control `{name}`"),
                    words::suggest(&name, choices()),
                ));
            }
        };
        let op = self.add_slot(Slot::Reading(reading));
        self.members_of(Checked { op, shape }, span.clone(), rest)
    }

    fn draw_count(&mut self, syntax: &Syntax<'_>, members: &[PathMember]) -> Result<Checked, Diagnostic> {
        match members {
            [(step, _)] if step.is_named("draws") => {
                Ok(Checked::number(self.add_slot(Slot::Reading(TickRead::DrawCount))))
            }
            _ => {
                let help = "Use `rng.draws` for this tick's number of draws, or `state.rng` for the game's own field.";
                Err(Diagnostic::new(syntax.span.clone(), "`rng` is reserved, and has only `draws`", help))
            }
        }
    }
}

fn step_to(name: &str) -> Segment {
    Segment::named(name.to_owned())
}

fn from_root(step: Segment) -> String {
    Path(vec![step]).to_string()
}

/// A key such as `ball.vx` is reached only in brackets.
fn as_typed(name: &str, bracketed: fn(Segment) -> String) -> String {
    if words::is_identifier(name) { name.to_owned() } else { bracketed(step_to(name)) }
}

fn suggest_as_typed(typed: &str, names: Vec<&str>, bracketed: fn(Segment) -> String) -> String {
    match words::closest(typed, names.iter().copied()) {
        Some(best) => format!("Did you mean `{}`?", as_typed(best, bracketed)),
        None => {
            let names: Vec<_> = names.iter().map(|name| as_typed(name, bracketed)).collect();
            words::suggest(typed, names.iter().map(String::as_str))
        }
    }
}

pub(super) fn states_only(span: Span, name: &str) -> Diagnostic {
    Diagnostic::new(
        span,
        format!("`{name}` needs a replay, and this file gives states alone"),
        format!("Test a field of the state instead. A trace can carry it in `@{}`.", name.replace("event", "events")),
    )
}

/// Adds to `filter` the fields that `steps` pass through.
fn note_use(filter: &mut Option<FieldFilter>, steps: &[Segment]) {
    let named = |step: &Segment| match step {
        Segment::Name(name) => Some(name.clone()),
        _ => None,
    };
    let mut names: Vec<_> = steps.iter().filter_map(named).collect();
    match (filter.as_mut(), names.pop()) {
        (Some(filter), Some(last)) => {
            filter.on_the_way.extend(names);
            filter.whole.push(last);
            filter.whole.extend(steps.iter().filter_map(|step| match step {
                Segment::Id { field, .. } => Some(field.clone()),
                _ => None,
            }));
        }
        _ => *filter = None,
    }
}
