//! Single edits of Copilot's configuration, the fixes of findings, and the catalog of a marketplace.
//!
//! All come down to [`FileEdit`](crate::FileEdit)s, which are staged, previewed and written like an install's changes.

mod choice;
mod effect;
mod files;
mod fixes;
mod marketplace;
mod outcome;
mod request;
mod single;
mod way_back;
mod writing;

pub use fixes::plan_fixes;
pub(crate) use fixes::{PlannedFixes, plan_in_rounds, withdraw_barred_fixes};
pub use marketplace::{MarketplaceRequest, plan_marketplace};
pub use outcome::{EditPlan, EditTarget};
pub use request::{ConfigEdit, DirectoryKind, EditRequest, FixRequest};
pub use single::plan_edit;
pub use writing::{apply_edits, apply_edits_observed};
