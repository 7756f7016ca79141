//! An object whose keys are taken out as they are read, in any letter case.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

#[derive(Default)]
pub(crate) struct Fields(pub Map<String, Value>);

impl Fields {
    pub fn of(value: Value) -> Self {
        if let Value::Object(object) = value { Self(object) } else { Self::default() }
    }

    pub fn take(&mut self, key: &str) -> Option<Value> {
        let value = self.0.swap_remove(key).or_else(|| {
            let spelling = self.0.keys().find(|other| other.eq_ignore_ascii_case(key))?.clone();
            self.0.swap_remove(&spelling)
        });
        value.filter(|value| !value.is_null())
    }

    pub fn get<T: DeserializeOwned>(&mut self, key: &str) -> Option<T> {
        serde_json::from_value(self.take(key)?).ok()
    }

    /// Other programs may save 12 as 12.0 or "12".
    pub fn whole(&mut self, key: &str) -> Option<u64> {
        let value = self.take(key)?;
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
        (number >= 0.0 && number.fract() == 0.0).then_some(number as u64)
    }

    /// Empty when absent. A list or an object is left, and so ends up under `extra`.
    pub fn text(&mut self, key: &str) -> String {
        match self.take(key) {
            Some(whole @ (Value::Array(_) | Value::Object(_))) => {
                self.0.insert(key.into(), whole);
                String::new()
            }
            other => other.map(text_of).unwrap_or_default(),
        }
    }

    /// One value counts as a list of one.
    pub fn list(&mut self, key: &str) -> Vec<Value> {
        match self.take(key) {
            Some(Value::Array(items)) => items,
            other => other.into_iter().collect(),
        }
    }

    pub fn texts(&mut self, key: &str) -> Vec<String> {
        self.list(key).into_iter().map(text_of).filter(|text| !text.trim().is_empty()).collect()
    }
}

pub(crate) fn text_of(value: Value) -> String {
    match value {
        Value::String(text) => text,
        Value::Null => String::new(),
        Value::Number(number) => number
            .as_f64()
            .filter(|_| number.is_f64())
            .map_or(number.to_string(), |n| n.to_string()),
        other => other.to_string(),
    }
}
