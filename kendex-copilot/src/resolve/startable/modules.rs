//! The modules that an interpreter is told to load, where no word of the command is the name of their file.

use std::path::Path;

use super::program::Examiner;
use super::{Obstacle, Token};
use crate::shell::Run;

impl Examiner<'_, '_> {
    pub(super) fn modules(&mut self, run: &Run<'_, Token>) -> Option<Obstacle> {
        let of_python = run.python_module().and_then(|module| self.python_module(module.value.as_deref()?));
        of_python.or_else(|| run.loaded_paths().iter().find_map(|path| self.with_any_ending(path)))
    }

    /// Only a module of the working folder is judged, since any other may be installed.
    fn python_module(&mut self, module: &str) -> Option<Obstacle> {
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let path = module.split('.').all(is_name).then(|| module.replace('.', "/"))?;
        let (file, folder) = (format!("{path}.py"), &self.start.folder);
        let top = self.judged_path(path.split('/').next()?)?;
        let holds_python =
            |examiner: &mut Self| examiner.reader.list(&top).iter().any(|(name, _)| name.ends_with(".py"));
        if self.reader.exists(&folder.join(&file)) {
            return self.script(&Token::literal(&file), false);
        }
        // A folder `build` or `pytest` without `__init__.py` does not hide the installed module of that name.
        if !(self.reader.exists(&top.join("__init__.py")) || (path.contains('/') && holds_python(self))) {
            return None;
        }
        if self.reader.is_folder(&folder.join(&path)) {
            return self.script(&Token::literal(&format!("{path}/__main__.py")), false);
        }
        let is_compiled = self.exists_with_an_ending(&folder.join(&path));
        if is_compiled { None } else { self.script(&Token::literal(&file), false) }
    }

    /// An interpreter may add an ending that is left out.
    fn with_any_ending(&mut self, token: &Token) -> Option<Obstacle> {
        let path = self.judged_path(token.value.as_deref()?)?;
        if !self.reader.exists(&path) && self.exists_with_an_ending(&path) {
            return None;
        }
        self.script(token, false)
    }

    /// It also asks by name, since the listing of a checkout leaves out what a build has made.
    fn exists_with_an_ending(&mut self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return false };
        let start = format!("{}.", name.to_string_lossy());
        self.reader.list(folder).iter().any(|(name, _)| name.starts_with(&start))
            || self.reader.exists(&folder.join(start + "js"))
    }
}
