//! What is wrong with an HTTP request before it reaches the board.

dostuff_model::problems! {
    #[derive(ts_rs::TS)]
    pub(crate) enum RequestProblem {
        BodyCutShort { what: String } => "invalid",
            ("{what} did not arrive whole"),
            ("send it again");
        BadJson { said: String } => "invalid",
            ("the request cannot be read: {said}"),
            ("send JSON in the shape that docs/web-api.md gives");
        BadParameter { name: String, said: String } => "invalid",
            ("the parameter {name} cannot be read: {said}"),
            ("docs/web-api.md says what each takes");
        FileWithoutName => "invalid",
            ("the file has no name"),
            ("add ?name= to the address");
        AmbiguousDates => "ambiguous-dates",
            ("the file has dates like 3/4/2026, where the day or the month could come first"),
            ("add dates=day-first or dates=month-first");
        NoRoute => "not-found",
            ("there is no such route"),
            ("docs/web-api.md lists them");
        NoSuchCommit => "not-found",
            ("this repository lacks that commit"),
            ("fetch it, or ask the agent where it is");
        SpentCode => "bad-code",
            ("this sign-in link was used already, or is too old"),
            ("run `dostuff open` for a new one");
        CrossOrigin => "cross-origin",
            ("only the board's own page may call this"),
            ("open it with `dostuff open`");
        QueueFull => "busy",
            ("too many writes are waiting"),
            ("try again in a second");
    }
}
