//! A refusal or a failure in the form that every face shows.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Problem {
    /// The broad kind, which programs may rely on.
    pub code: &'static str,
    pub message: String,
    /// The next step.
    pub hint: Option<String>,
    /// The exact kind and its values, from which a page can word it in another language.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(type = "Cause", optional)]
    pub cause: Option<Box<Value>>,
}

impl Problem {
    pub fn new(code: &'static str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: Some(hint.into()), cause: None }
    }

    pub fn caused_by(self, cause: &impl Serialize) -> Self {
        Self { cause: serde_json::to_value(cause).ok().map(Box::new), ..self }
    }
}

impl fmt::Display for Problem {
    /// Writes the cause and the next step on one line, unless the cause is a list.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.message.contains('\n') { "\n" } else { "; " };
        match &self.hint {
            Some(hint) => write!(f, "{}{gap}{hint}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Problem {}

/// Defines an enum of problems. Each variant has its values, then its code, then the arguments of
/// `format!` for its message and for its hint.
#[macro_export]
macro_rules! problems {
    (
        $(#[$attribute:meta])*
        $visibility:vis enum $name:ident {
            $(
                $variant:ident $({ $($member:ident: $type:ty),+ })?
                    => $code:literal, ($($message:tt)+), ($($hint:tt)+);
            )+
        }
    ) => {
        #[derive(Clone, Debug, PartialEq, serde::Serialize)]
        $(#[$attribute])*
        #[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
        $visibility enum $name {
            $($variant $({ $($member: $type),+ })?,)+
        }

        impl std::fmt::Display for $name {
            #[allow(unused_variables, reason = "some values are only for the hint")]
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                match self {
                    $(Self::$variant $({ $($member),+ })? => write!(f, $($message)+),)+
                }
            }
        }

        impl std::error::Error for $name {}

        impl From<$name> for $crate::Problem {
            #[allow(unused_variables, reason = "some values are only for the message")]
            fn from(problem: $name) -> Self {
                let (code, hint) = match &problem {
                    $($name::$variant $({ $($member),+ })? => ($code, format!($($hint)+)),)+
                };
                Self::new(code, problem.to_string(), hint).caused_by(&problem)
            }
        }
    };
}
