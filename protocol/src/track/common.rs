//! The fields that every type of piece has.

/// Declares a type of piece: these fields, and then its own.
macro_rules! piece {
    ($(#[$doc:meta])* pub struct $name:ident { $($own:tt)* }) => {
        $(#[$doc])*
        #[serde_with::skip_serializing_none]
        #[serde_with::apply(Option => #[new(default)])]
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize, derive_new::new)]
        #[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
        #[serde(rename_all = "camelCase", deny_unknown_fields)]
        #[non_exhaustive]
        pub struct $name {
            /// 1 to 64 of `A-Z a-z 0-9 _ -`.
            #[new(into)]
            pub obj_id: String,
            /// For people.
            pub name: Option<String>,
            /// How it is drawn, if not like the rest of the layout.
            pub look: Option<Look>,
            /// The name of the layer by which views can hide it.
            pub layer: Option<String>,
            /// Whether it is hidden track, in a tunnel.
            #[new(default)]
            #[serde(default, skip_serializing_if = "crate::json::is_default")]
            pub tunnel: bool,
            /// Whether a builder has changed its heights, which a revised plan then keeps.
            #[new(default)]
            #[serde(default, skip_serializing_if = "crate::json::is_default")]
            pub raised: bool,
            /// In m/s.
            pub speed_limit: Option<f64>,
            $($own)*
        }
    };
}
pub(super) use piece;
