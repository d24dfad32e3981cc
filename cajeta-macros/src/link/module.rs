//! Splits a `#[device] mod` into units.

use proc_macro2::TokenStream;

use crate::parse::{self, Dialect};

fn is_named(attribute: &syn::Attribute, name: &str) -> bool {
    parse::last_name(attribute.path()) == name
}

/// Parts a module's device items from the others, among them those that will be expanded on their own.
pub fn sort(items: Vec<syn::Item>, krate: &TokenStream) -> (Vec<syn::Item>, Vec<syn::Item>) {
    let (mut device_items, mut others) = (Vec::new(), Vec::new());
    for mut item in items {
        let is_module = matches!(item, syn::Item::Mod(_));
        let attributes = match &mut item {
            syn::Item::Fn(syn::ItemFn { attrs, .. })
            | syn::Item::Const(syn::ItemConst { attrs, .. })
            | syn::Item::Type(syn::ItemType { attrs, .. })
            | syn::Item::Struct(syn::ItemStruct { attrs, .. })
            | syn::Item::Enum(syn::ItemEnum { attrs, .. })
            | syn::Item::Mod(syn::ItemMod { attrs, content: Some(_), .. }) => attrs,
            syn::Item::Impl(block)
                if block.trait_.as_ref().is_none_or(|(path, _)| parse::is_device_trait(path)) =>
            {
                device_items.push(item);
                continue;
            }
            _ => {
                others.push(item);
                continue;
            }
        };
        let has = |name| attributes.iter().any(|attribute| is_named(attribute, name));
        if has("kernel") || has("test") || (is_module && has("cfg")) {
            others.push(item);
            continue;
        }
        let stands_alone = is_module || has("cfg");
        attributes.retain(|attribute| !is_named(attribute, "device"));
        if stands_alone {
            attributes.insert(0, syn::parse_quote!(#[#krate::device]));
        }
        if stands_alone { &mut others } else { &mut device_items }.push(item);
    }
    (device_items, others)
}

/// Each type goes with its `impl`s, and items that refer to each other in a cycle go together, since a unit
/// can only be exported after all that it names. An `impl` that names no type of the module is left over.
pub fn units(items: Vec<syn::Item>) -> (Vec<Vec<syn::Item>>, Vec<syn::Item>) {
    let names: Vec<_> =
        items.iter().map(|item| parse::item_name(item).map(|(name, _)| name.to_string())).collect();
    let mut edges: Vec<Vec<usize>> = vec![Vec::new(); items.len()];
    let mut homeless = Vec::new();
    for (at, item) in items.iter().enumerate() {
        edges[at].extend(mentioned(item, &names));
        if let syn::Item::Impl(block) = item {
            let header = syn::Item::Impl(syn::ItemImpl { items: Vec::new(), ..block.clone() });
            let is_type = |item: &usize| matches!(items[*item], syn::Item::Struct(_) | syn::Item::Enum(_));
            match mentioned(&header, &names).into_iter().find(is_type) {
                Some(home) => edges[home].push(at),
                None => homeless.push(at),
            }
        }
    }

    let reachable: Vec<_> = (0..items.len()).map(|start| reachable(start, &edges)).collect();
    let mut units = vec![Vec::new(); items.len()];
    let mut left_over = Vec::new();
    for (at, item) in items.into_iter().enumerate() {
        let first_of_cycle =
            (0..at).find(|&other| reachable[at][other] && reachable[other][at]).unwrap_or(at);
        if homeless.contains(&at) { left_over.push(item) } else { units[first_of_cycle].push(item) }
    }
    units.retain(|unit| !unit.is_empty());
    (units, left_over)
}

fn mentioned(item: &syn::Item, names: &[Option<String>]) -> Vec<usize> {
    let references = parse::unit(std::slice::from_ref(item), &[], Dialect::User).unit.references;
    let found = references.iter().filter_map(|reference| {
        let name = match &reference.segments[..] {
            [name] => name,
            [module, name] if module == "self" => name,
            _ => return None,
        };
        names
            .iter()
            .position(|known| known.as_deref().map(|known| known.trim_start_matches("r#")) == Some(name))
    });
    found.collect()
}

fn reachable(start: usize, edges: &[Vec<usize>]) -> Vec<bool> {
    let (mut seen, mut stack) = (vec![false; edges.len()], vec![start]);
    while let Some(at) = stack.pop() {
        if !std::mem::replace(&mut seen[at], true) {
            stack.extend(&edges[at]);
        }
    }
    seen
}
