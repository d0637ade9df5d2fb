//! The table of rules.

macro_rules! rules {
    ($($file:ident,)*) => {
        $(mod $file;)*
        pub(crate) const RULES: &[&super::Rule] = &[$(&$file::RULE),*];
    };
}

rules! {
    // Rules about one document.
    server_enabled_false,
    server_env_file,

    // Rules about the state. They run in this order.
    glob_names_folder,
}
