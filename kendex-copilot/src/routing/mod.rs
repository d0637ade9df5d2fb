//! A coordinator's own scan for skills to attach to a prompt. It is stricter than Copilot's discovery, and wider.

mod name;
mod scan;

pub use name::routing_key;
pub use scan::{RoutedSkill, SkillRouting, SkippedSkill, route_skills};
