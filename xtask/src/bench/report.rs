//! The table of figures, in Markdown.

#[derive(Clone, Copy)]
pub enum Unit {
    Seconds,
    Millis,
    /// Multiples of the time that `git rev-parse HEAD` takes.
    Floors,
    Mebibytes,
    Bytes,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Seconds => format!("{value:.1} s"),
            Self::Millis if value < 10.0 => format!("{value:.2} ms"),
            Self::Millis => format!("{value:.0} ms"),
            Self::Floors => format!("{value:.1}× floor"),
            Self::Mebibytes => format!("{value:.1} MiB"),
            Self::Bytes => format!("{value:.0} B"),
        }
    }
}

pub struct Row {
    work: String,
    value: f64,
    unit: Unit,
    target: Option<f64>,
    aside: Option<String>,
}

impl Row {
    pub fn new(work: &str, value: f64, unit: Unit) -> Self {
        Self { work: work.into(), value, unit, target: None, aside: None }
    }

    pub fn at_most(self, target: f64) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Shown in brackets after the figure.
    pub fn aside(self, aside: String) -> Self {
        Self { aside: Some(aside), ..self }
    }

    fn cells(&self) -> [String; 4] {
        let aside = self.aside.as_ref().map(|aside| format!(" ({aside})")).unwrap_or_default();
        let (target, met) = self.target.map_or_else(Default::default, |target| {
            (
                format!("≤ {}", self.unit.show(target)),
                if self.value <= target { "yes" } else { "NO" },
            )
        });
        [self.work.clone(), self.unit.show(self.value) + &aside, target, met.into()]
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn print(rows: &[Row]) {
    let mut lines = vec![["Work", "Measured", "Target", "Met"].map(String::from)];
    lines.extend(rows.iter().map(Row::cells));
    let widths: [usize; 4] = std::array::from_fn(|column| {
        lines.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0)
    });
    lines.insert(1, widths.map(|width| "-".repeat(width)));
    for cells in lines {
        let padded: Vec<_> =
            cells.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}")).collect();
        println!("| {} |", padded.join(" | "));
    }
}
