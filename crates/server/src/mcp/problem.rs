//! What is wrong with a call before it reaches the board.

dostuff_model::problems! {
    pub(super) enum CallProblem {
        NoTool { name: String, tools: Vec<&'static str> } => "invalid",
            ("there is no tool {name:?}"),
            ("use one of {}", tools.join(", "));
        MissingArgument { name: String } => "invalid",
            ("{name} is missing"),
            ("it is required");
        BadArgument { name: String, given: String, wanted: String } => "invalid",
            ("{name} cannot be {given}"),
            ("give {wanted}");
        FieldOfAnotherTool { tool: &'static str } => "invalid",
            ("{tool} was given a field that it does not change"),
            ("use update_ticket_status, update_ticket_description or update_ticket_draft");
        NoLongerActive { id: dostuff_model::TicketId, status: dostuff_model::Status } => "invalid",
            ("{id} is {status}, and no longer active"),
            ("nothing more is needed; the full view still reads it");
        StartedAtHome { folder: String } => "invalid",
            ("the server was started in the home folder, {folder}, which names no project"),
            ("{NAME_THE_PROJECT}");
        NoProjectHere { folder: String } => "invalid",
            ("there is no git repository or board in {folder} or above it"),
            ("{NAME_THE_PROJECT}");
    }
}

const NAME_THE_PROJECT: &str =
    "start the server in the project's folder, or name it: `dostuff mcp --workspace PATH`";

impl From<CallProblem> for dostuff_store::Error {
    fn from(problem: CallProblem) -> Self {
        Self::Other(problem.into())
    }
}
