//! A tool's arguments: one description gives both the schema and the reading.
//!
//! Schemas are flat, since some clients reject `$ref`, `anyOf` and lists of types. Reading is
//! lenient where the meaning is plain, since some clients send everything as a string.

use dostuff_model::Refusal;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// Free text, of at most this many UTF-16 units, as DoStuff counts.
    Text(usize),
    /// An id, a hash or a time: filler such as "null" means that it is absent.
    Word,
    Choice(&'static [&'static str]),
    Whole(u64, u64),
    Flag,
    List(&'static Shape),
    Object(&'static [Param]),
}

#[derive(Clone, Copy)]
pub(super) struct Param {
    pub name: &'static str,
    shape: Shape,
    required: bool,
    about: &'static str,
}

pub(super) const fn required(name: &'static str, shape: Shape, about: &'static str) -> Param {
    Param { name, shape, required: true, about }
}

pub(super) const fn optional(name: &'static str, shape: Shape, about: &'static str) -> Param {
    Param { name, shape, required: false, about }
}

impl Shape {
    pub fn schema(self) -> Value {
        match self {
            Self::Text(max) => json!({ "type": "string", "maxLength": max }),
            Self::Word => json!({ "type": "string" }),
            Self::Choice(names) => json!({ "type": "string", "enum": names }),
            Self::Whole(min, max) if max >= u32::MAX.into() => {
                json!({ "type": "integer", "minimum": min })
            }
            Self::Whole(min, max) => json!({ "type": "integer", "minimum": min, "maximum": max }),
            Self::Flag => json!({ "type": "boolean" }),
            Self::List(item) => json!({ "type": "array", "items": item.schema() }),
            Self::Object(params) => {
                let mut schema = json!({ "type": "object", "properties": {} });
                for param in params {
                    schema["properties"][param.name] = param.shape.schema();
                    if !param.about.is_empty() {
                        schema["properties"][param.name]["description"] = param.about.into();
                    }
                }
                let required: Vec<_> =
                    params.iter().filter(|param| param.required).map(|param| param.name).collect();
                if !required.is_empty() {
                    schema["required"] = required.into();
                }
                schema
            }
        }
    }

    /// The value as the schema has it; null when it is absent.
    fn read(self, name: &str, given: &Value) -> Result<Value, Refusal> {
        let wrong = |wanted: &str| {
            Refusal::invalid(
                format!("{name} cannot be {}", excerpt(given)),
                format!("give {wanted}"),
            )
        };
        let text = given.as_str().map(str::trim);
        let is_filler = text.is_some_and(|text| ["", "null", "undefined"].contains(&text));
        if given.is_null() || (is_filler && !matches!(self, Self::Text(_))) {
            return Ok(Value::Null);
        }
        let unquoted = || text.and_then(|text| serde_json::from_str::<Value>(text).ok());
        match (self, given) {
            (Self::Text(max), Value::String(text)) => {
                dostuff_model::limits::check(
                    name,
                    text.encode_utf16().count() as u64,
                    max as u64,
                    "characters",
                )?;
                Ok(given.clone())
            }
            (Self::Word | Self::Choice(_), Value::String(_)) => Ok(text.into()),
            (Self::Text(_) | Self::Word, Value::Number(number)) => Ok(number.to_string().into()),
            (Self::Text(_) | Self::Word, _) => Err(wrong("text")),
            (Self::Choice(names), _) => Err(wrong(&format!("one of {}", names.join(", ")))),
            (Self::Whole(min, max), _) => {
                let number = given.as_f64().or_else(|| text?.parse().ok());
                let whole =
                    number.filter(|n| n.fract() == 0.0 && (min as f64..=max as f64).contains(n));
                whole
                    .map(|n| json!(n as u64))
                    .ok_or_else(|| wrong(&format!("a whole number from {min} to {max}")))
            }
            (Self::Flag, _) => {
                let flag = given.as_bool().or_else(|| text?.to_lowercase().parse().ok());
                flag.map(Value::from).ok_or_else(|| wrong("true or false"))
            }
            (Self::List(item), Value::Array(items)) => {
                let read = items
                    .iter()
                    .enumerate()
                    .map(|(place, each)| item.read(&format!("{name}[{place}]"), each));
                read.filter(|each| !matches!(each, Ok(Value::Null))).collect()
            }
            (Self::List(_), _) => match unquoted().filter(Value::is_array) {
                Some(items) => self.read(name, &items),
                None if text.is_some_and(|text| text.starts_with('[')) => Err(wrong("a list")),
                None => self.read(name, &json!([given])),
            },
            (Self::Object(params), Value::Object(fields)) => {
                Ok(read_fields(params, &format!("{name}."), fields)?.into())
            }
            (Self::Object(params), _) => match unquoted().filter(Value::is_object) {
                Some(fields) => self.read(name, &fields),
                None if text.is_some() && params[0].name == "text" => {
                    self.read(name, &json!({ "text": given }))
                }
                None => Err(wrong("an object")),
            },
        }
    }
}

fn excerpt(value: &Value) -> String {
    let text = value.to_string();
    if text.len() > 60 { format!("{}…", &text[..text.floor_char_boundary(60)]) } else { text }
}

fn read_fields(
    params: &[Param],
    path: &str,
    given: &Map<String, Value>,
) -> Result<Map<String, Value>, Refusal> {
    let mut fields = Map::new();
    for param in params {
        let name = format!("{path}{}", param.name);
        match param.shape.read(&name, given.get(param.name).unwrap_or(&Value::Null))? {
            Value::Null if param.required => {
                return Err(Refusal::invalid(format!("{name} is missing"), "it is required"));
            }
            Value::Null => {}
            value => drop(fields.insert(param.name.into(), value)),
        }
    }
    Ok(fields)
}

/// The arguments that were given, each in its schema's type.
#[derive(serde::Serialize)]
pub(super) struct Args(Map<String, Value>);

impl Args {
    pub fn read(params: &[Param], given: &Value) -> Result<Self, Refusal> {
        let unquoted = given.as_str().and_then(|text| serde_json::from_str(text).ok());
        match unquoted.as_ref().unwrap_or(given) {
            Value::Null => read_fields(params, "", &Map::new()).map(Self),
            Value::Object(fields) => read_fields(params, "", fields).map(Self),
            other => Err(Refusal::invalid(
                format!("the arguments cannot be {}", excerpt(other)),
                "give a JSON object",
            )),
        }
    }

    /// Empty when it is absent.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let read = |value| {
            T::deserialize(value).map_err(|error: serde_json::Error| {
                let error = error.to_string();
                let (cause, hint) =
                    error.rsplit_once("; ").unwrap_or((&error, "tools/list gives the schema"));
                Refusal::invalid(format!("{name}: {cause}"), hint)
            })
        };
        self.0.get(name).map(read).transpose()
    }
}
