//! What a game is about, in its designer's words.

/// From the game's [`Spec`](super::Spec), or from its project.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Terms {
    pub goal: Option<Goal>,
    /// Each name with the text of its measure.
    pub measures: Vec<(String, String)>,
    /// For a random stream, the names of its results from the lowest.
    pub outcomes: Vec<(String, Vec<String>)>,
}

/// What it is to finish a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal {
    /// What a run then does, such as "reaches the exit".
    pub phrase: String,
    pub condition: String,
}

#[cfg(feature = "cli")]
impl Terms {
    /// Where both have a name, `other` wins.
    pub fn with(mut self, other: &Self) -> Self {
        self.measures.retain(|(name, _)| other.measures.iter().all(|(own, _)| own != name));
        self.measures.extend_from_slice(&other.measures);
        self.outcomes.splice(0..0, other.outcomes.iter().cloned());
        Self { goal: other.goal.clone().or(self.goal), ..self }
    }

    /// The text of the measure of this name, or else the name itself.
    pub fn measure<'a>(&'a self, name: &'a str) -> &'a str {
        self.measures.iter().find(|(own, _)| own == name).map_or(name, |(_, text)| text)
    }

    #[cfg(feature = "window")]
    pub fn outcomes_of(&self, stream: &str) -> &[String] {
        self.outcomes.iter().find(|(own, _)| own == stream).map_or(&[], |(_, names)| names)
    }
}
