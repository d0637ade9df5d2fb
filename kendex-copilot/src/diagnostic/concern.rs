//! What a finding depends on. Whoever makes the finding says so, and the passes that pick findings go by it.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Concern {
    /// The item itself. It holds wherever the item is put.
    #[default]
    Item,
    /// The same, and it may be why Copilot drops the item, so it is worth reading beside the error.
    CauseOfLoss,
    /// Something that the item names and that must be there where it runs, such as a script, a server or a skill.
    Surroundings,
    /// Two items that load together, and get in each other's way.
    Clash,
    /// All that a session loads. The place of the finding only says where the trouble starts to show.
    Total,
}

impl Concern {
    /// Whether the finding goes away if fewer items are loaded together.
    pub(crate) fn needs_company(self) -> bool {
        matches!(self, Self::Clash | Self::Total)
    }
}
