pub struct Launch {
    pub catalog: crate::sim::Catalog,
    pub demo: Option<&'static [u8]>,
    pub overrides: crate::sim::Overrides,
    pub game: Option<String>,
    pub file: Option<std::path::PathBuf>,
    pub branch: Option<String>,
    pub bindings: Option<std::path::PathBuf>,
    pub budget: crate::timeline::Budget,
}
pub fn run(_: Launch) -> Result<(), crate::Error> {
    Ok(())
}
