//! Gives a struct one member for each scalar in the table of fields.

/// For `with_fields!`. Defines a struct with the value of each scalar, and then its own members.
macro_rules! struct_with_scalar_values {
    (
        { $(#[$attribute:meta])* pub struct $name:ident { $($own:tt)* } }
        scalars { $($variant:ident $api_name:literal $spec:tt $member:ident: $type:ty, $edit:ty;)+ }
        $($other_fields:tt)*
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $(#[serde(rename = $api_name)] pub $member: $type,)+
            $($own)*
        }

        impl $name {
            /// A scalar's value as the log has it. It is null if absent, or if `field` is no scalar.
            pub fn scalar(&self, field: &Field) -> Value {
                match field {
                    $(Field::$variant => $crate::field::absent_if_empty(serde_json::json!(self.$member)),)+
                    _ => Value::Null,
                }
            }

            /// Returns false if the value does not fit the scalar, which then gets its default.
            pub fn set_scalar(&mut self, field: &Field, value: &Value) -> bool {
                match field {
                    $(Field::$variant => {
                        let read = <$type as serde::Deserialize>::deserialize(value);
                        let fits = read.is_ok();
                        self.$member = read.unwrap_or_default();
                        fits
                    })+
                    _ => false,
                }
            }
        }
    };
}
pub(crate) use struct_with_scalar_values;

/// For `with_fields!`. Defines a struct with an optional new value for each scalar, and then its own
/// members. Also defines `ScalarEdits`, which has only the scalars.
macro_rules! struct_with_scalar_edits {
    (
        { $(#[$attribute:meta])* pub struct $name:ident { $($own:tt)* } }
        scalars { $($variant:ident $api_name:literal $spec:tt $member:ident: $type:ty, $edit:ty;)+ }
        $($other_fields:tt)*
    ) => {
        $(#[$attribute])*
        pub struct $name {
            $(#[serde(rename = $api_name)] pub $member: Option<$edit>,)+
            $($own)*
        }

        impl $name {
            /// The scalars that it gives a new value, each with that value as it was given.
            pub fn scalar_edits(&self) -> Vec<(Field, Value)> {
                let mut edits = Vec::new();
                $(if let Some(value) = &self.$member {
                    edits.push((Field::$variant, serde_json::json!(value)));
                })+
                edits
            }
        }

        /// A face that must offer every scalar builds this, and so fails to compile if it lacks one.
        #[derive(serde::Deserialize)]
        pub struct ScalarEdits {
            $(#[serde(rename = $api_name)] pub $member: Option<$edit>,)+
        }

        impl From<ScalarEdits> for $name {
            fn from(edits: ScalarEdits) -> Self {
                Self { $($member: edits.$member,)+ ..Self::default() }
            }
        }
    };
}
pub(crate) use struct_with_scalar_edits;

/// For `with_fields!`. A pattern that matches the `Field` of any scalar.
macro_rules! scalar_pattern {
    (
        {}
        scalars { $($variant:ident $api_name:literal $spec:tt $member:ident: $type:ty, $edit:ty;)+ }
        $($other_fields:tt)*
    ) => {
        $($crate::Field::$variant)|+
    };
}
pub(crate) use scalar_pattern;

/// A pattern that matches any scalar, so that a match can list all fields without a wildcard.
macro_rules! any_scalar {
    () => {
        $crate::field::with_fields!($crate::field::scalar_pattern, {})
    };
}
pub(crate) use any_scalar;
