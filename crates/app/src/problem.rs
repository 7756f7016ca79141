//! What a use case refuses for reasons of its own.

dostuff_model::problems! {
    #[derive(ts_rs::TS)]
    pub enum AppProblem {
        ArchiveOnlyAdds => "invalid",
            ("an archive only adds to a board"),
            ("leave out --replace, or restore it into an empty board");
        ArchiveNotWhole { attachment: String, others: usize } => "invalid",
            ("the archive is not whole: the attachment {attachment}{}", and_more(*others)),
            ("attach the original again, or detach it, then export again; `dostuff doctor` lists each");
        SettingLocatesBoard { key: &'static str } => "invalid",
            ("{key} is read before the board is opened"),
            ("set dostuff.{key} in .vscode/settings.json");
    }
}

impl From<AppProblem> for dostuff_store::Error {
    fn from(problem: AppProblem) -> Self {
        Self::Other(problem.into())
    }
}

fn and_more(count: usize) -> String {
    if count == 0 { String::new() } else { format!(" (and {count} more)") }
}
