//! Finds where the Rust API shows a type of a dependency, whose next release could then break our callers.

use std::collections::{BTreeMap, BTreeSet};

use quote::ToTokens;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{Attribute, Fields, ImplItem, Item, UseTree, parse_quote};

use crate::source::{Module, Source, declared_type, is_public, type_name};

fn public_items(source: &Source, module: &Module) -> Vec<Item> {
    let declared = source.modules.iter().flat_map(|module| &module.items).filter_map(declared_type);
    let private: BTreeSet<_> =
        declared.map(|(_, name)| name.to_string()).filter(|name| !source.types.contains_key(name)).collect();
    let shown = module.items.iter().filter(|item| match item {
        Item::Impl(block) => {
            let named = paths(|paths| {
                paths.visit_type(&block.self_ty);
                block.trait_.iter().for_each(|(_, path, _)| paths.visit_path(path));
            });
            let last = || named.iter().filter_map(|path| path.last());
            last().any(|name| source.types.contains_key(name)) && !last().any(|name| private.contains(name))
        }
        Item::Fn(item) => is_public(&item.vis),
        Item::Const(item) => is_public(&item.vis),
        Item::Static(item) => is_public(&item.vis),
        Item::Use(item) => is_public(&item.vis),
        _ => declared_type(item).is_some_and(|(visibility, _)| is_public(visibility)),
    });
    let mut items: Vec<_> = shown.cloned().collect();
    items.iter_mut().for_each(|item| Strip.visit_item_mut(item));
    items
}

/// Takes out what callers cannot see.
struct Strip;

impl VisitMut for Strip {
    fn visit_block_mut(&mut self, block: &mut syn::Block) {
        block.stmts.clear();
    }

    fn visit_item_struct_mut(&mut self, item: &mut syn::ItemStruct) {
        if item.fields.iter().any(|field| !is_public(&field.vis)) {
            let public = item.fields.iter().filter(|field| is_public(&field.vis) && field.ident.is_some());
            item.fields = Fields::Named(parse_quote!({ #(#public,)* private: () }));
        }
        syn::visit_mut::visit_item_struct_mut(self, item);
    }

    fn visit_item_impl_mut(&mut self, block: &mut syn::ItemImpl) {
        block.items.retain(|member| match member {
            ImplItem::Fn(method) => is_public(&method.vis),
            ImplItem::Const(constant) => is_public(&constant.vis),
            _ => true,
        });
        syn::visit_mut::visit_item_impl_mut(self, block);
    }
}

pub(crate) fn exposed_types(source: &Source, dependencies: &[&str]) -> Vec<String> {
    let is_foreign = |root: &String| dependencies.contains(&root.as_str());
    // A module may take a dependency's name from another module of ours.
    let everywhere = source.modules.iter().flat_map(imports);
    let foreign: BTreeSet<_> = everywhere.filter(|(_, root)| is_foreign(root)).map(|(name, _)| name).collect();
    let mut found = BTreeSet::new();
    for module in &source.modules {
        let imported = imports(module);
        for item in public_items(source, module) {
            let mut named = paths(|paths| paths.visit_item(&item));
            if let Item::Use(item) = &item {
                named.extend(leaves(&item.tree, None).into_iter().map(|(name, root)| vec![root, name]));
            }
            for path in named {
                let root = imported.get(&path[0]).unwrap_or(&path[0]);
                let last = &path[path.len() - 1];
                let relayed = ["crate", "super"].contains(&root.as_str()) && !source.types.contains_key(last);
                if is_foreign(root) || relayed && foreign.contains(last) {
                    found.insert(format!("{} in `{}` of {}", path.join("::"), title(&item), module.area));
                }
            }
        }
    }
    found.into_iter().collect()
}

fn title(item: &Item) -> String {
    match item {
        Item::Fn(item) => item.sig.ident.to_string(),
        Item::Impl(block) => format!("impl {}", type_name(&block.self_ty)),
        _ => declared_type(item).map_or_else(|| item.to_token_stream().to_string(), |(_, name)| name.to_string()),
    }
}

/// Each name that a module imports, with the first segment of its path.
fn imports(module: &Module) -> BTreeMap<String, String> {
    let trees = module.items.iter().filter_map(|item| if let Item::Use(item) = item { Some(&item.tree) } else { None });
    trees.flat_map(|tree| leaves(tree, None)).collect()
}

fn leaves(tree: &UseTree, root: Option<&syn::Ident>) -> Vec<(String, String)> {
    let leaf = |name: &syn::Ident, original| vec![(name.to_string(), root.unwrap_or(original).to_string())];
    match tree {
        UseTree::Path(path) => leaves(&path.tree, root.or(Some(&path.ident))),
        UseTree::Name(name) => leaf(&name.ident, &name.ident),
        UseTree::Rename(rename) => leaf(&rename.rename, &rename.ident),
        UseTree::Group(group) => group.items.iter().flat_map(|tree| leaves(tree, root)).collect(),
        UseTree::Glob(_) => root.map(|root| ("*".to_owned(), root.to_string())).into_iter().collect(),
    }
}

/// Collects the segments of every path outside attributes.
struct Paths(Vec<Vec<String>>);

impl Visit<'_> for Paths {
    fn visit_attribute(&mut self, _: &Attribute) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }
}

fn paths(visit: impl FnOnce(&mut Paths)) -> Vec<Vec<String>> {
    let mut paths = Paths(Vec::new());
    visit(&mut paths);
    paths.0
}
