//! Turns the table in `command.rs` into the enum, and the methods that read its rows.

/// A row is part of a variant's syntax, so no command can lack one.
macro_rules! commands {
    ($(
        $(#[$doc:meta])*
        $name:ident
        $({ $($(#[$attribute:meta])* $field:ident: $type:ty,)* })?
        $(($whole:ident: $whole_type:ty))?
        => $traits:expr $(, about($subject:expr))? $(, ends_if($ends:expr))? $(, says($($words:tt)*))?;
    )*) => {
        $crate::json::tagged! {
            /// Something that a member asks of a layout. It is carried out whole, or refused and changes nothing.
            pub enum Command as "Command" {
                $($(#[$doc])* $name $({ $($(#[$attribute])* $field: $type,)* })? $(($whole_type))?,)*
            }
        }

        $(const _: () = assert!(
            $traits.is_stored() != stringify!($($($words)*)?).is_empty(),
            concat!(stringify!($name), " needs `says` if, and only if, it is stored"),
        );)*

        #[doc(hidden)]
        #[allow(unused_variables, reason = "every field is at hand for its row")]
        impl Command {
            /// The traits of every command, by the name of its variant.
            pub const TABLE: &[(&str, traits::Traits)] = &[$((stringify!($name), $traits),)*];

            pub fn traits(&self) -> traits::Traits {
                match self {
                    $(Self::$name { .. } => const { $traits },)*
                }
            }

            /// The one train, car or switch that it concerns. Commands about different ones need no order.
            pub fn subject(&self) -> Option<&str> {
                match self {
                    $(Self::$name $({ $($field),* })? $(($whole))? => None $(.or(Some($subject.as_str())))?,)*
                }
            }

            /// Whether it only ends what an earlier one began. It then neither goes stale nor counts against a rate.
            pub fn is_ending(&self) -> bool {
                match self {
                    $(Self::$name $({ $($field),* })? $(($whole))? => false $(|| $ends)?,)*
                }
            }

            /// What the history says of it after the member's name; nothing if it is not stored.
            pub fn history_text(&self) -> Option<String> {
                match self {
                    $(Self::$name $({ $($field),* })? $(($whole))? => None $(.or(Some(format!($($words)*))))?,)*
                }
            }
        }
    };
}
pub(super) use commands;
