//! What a finding depends on. Whoever makes the finding says so, and the passes that pick findings go by it.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Concern {
    /// The item itself. It holds wherever the item is put.
    #[default]
    Item,
    /// The same, and it may be why Copilot drops the item, so it is worth reading beside the error.
    CauseOfLoss,
    /// The same as an item's, but Claude Code takes it as it is. It is a note in a plugin that is written for that.
    RightForClaude,
    /// The same, for Visual Studio and the folder of a solution.
    RightForVisualStudio,
    /// Claude Code takes it too, but the loss is so grave that only a file for Claude Code alone is excused.
    GraveButRightForClaude,
    /// A key whose value is none of Copilot's either, so that it may be another program's.
    ForeignValue,
    /// What only an older release refuses.
    OlderRelease,
    /// Copilot does not read a file by this path. That is no loss if it reads the file through a link.
    UnreadPath,
    /// Something that the item names and that must be there where it runs, such as a script, a server or a skill.
    Surroundings,
    /// The same, where that lies on a drive of Windows.
    WindowsDrive,
    /// Two items that load together, and get in each other's way.
    Clash,
    /// All that a session loads. The place of the finding only says where the trouble starts to show.
    Total,
}

impl Concern {
    /// Whether the finding holds wherever the item is installed.
    pub(crate) fn goes_with_the_item(self) -> bool {
        !self.is_of_surroundings() && !self.needs_company()
    }

    pub(crate) fn is_of_surroundings(self) -> bool {
        matches!(self, Self::Surroundings | Self::WindowsDrive)
    }

    /// Whether the finding goes away if fewer items are loaded together.
    pub(crate) fn needs_company(self) -> bool {
        matches!(self, Self::Clash | Self::Total)
    }
}
