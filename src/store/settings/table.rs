//! The macro that declares a table of settings.

/// Makes a table's struct, its `Default`, and `DESCRIPTIONS` with one item for each setting.
///
/// ```text
/// table! {
///     pub struct Browser in "browser" {
///         max_open: u64 {
///             default: 8,
///             parser: "parsers::within::<_, 1, 64>",
///             risk: Risk::Harmless,
///             group: Group::BrowserAdvanced,
///             name: "Most browsers open at once",
///             meaning: "From 1 to 64.",
///         }
///     }
/// }
/// ```
///
/// `default`, `risk`, `group` and `name` are required, in that order. `parser` names a function
/// for serde's `deserialize_with`, and is left out if the type reads itself. Any other field of
/// [`Description`](super::described::Description) may follow the name.
///
/// A `tables { .. }` block after the struct adds fields that are tables themselves.
macro_rules! table {
    (
        $(#[$table_attribute:meta])*
        pub struct $table:ident in $prefix:literal {
            $(
                $(#[$attribute:meta])*
                $field:ident: $type:ty {
                    default: $default:expr,
                    $(parser: $parser:literal,)?
                    risk: $risk:expr,
                    group: $group:expr,
                    name: $name:expr,
                    $($option:ident: $value:expr,)*
                }
            )*
        }
        $(tables {
            $(
                $(#[$inner_attribute:meta])*
                $inner:ident: $inner_type:ty = $inner_default:expr,
            )*
        })?
    ) => {
        $(#[$table_attribute])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $table {
            $(
                $(#[$attribute])*
                $(#[serde(deserialize_with = $parser)])?
                pub $field: $type,
            )*
            $($(
                $(#[$inner_attribute])*
                pub $inner: $inner_type,
            )*)?
        }

        impl Default for $table {
            fn default() -> Self {
                Self {
                    $($field: $default,)*
                    $($($inner: $inner_default,)*)?
                }
            }
        }

        impl $table {
            pub(super) const DESCRIPTIONS: &[super::Description] = &[$(
                super::Description {
                    $($option: $value,)*
                    ..super::Description::new(
                        concat!($prefix, ".", stringify!($field)),
                        $name,
                        $risk,
                        $group,
                    )
                },
            )*];
        }

        // Only a table has descriptions, so a plain value cannot avoid its risk by posing as one.
        $($(const _: &[super::Description] = <$inner_type>::DESCRIPTIONS;)*)?
    };
}

pub(super) use table;
