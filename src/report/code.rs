//! The kinds of diagnostic. `docs/errors.md` gives the cause and the cure of each.

/// What a diagnostic means for the run. The gravest, which is the last here, gives the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    /// One line that says what was done.
    Remark,
    /// The run goes on, and succeeds.
    Warning,
    /// The tool declines to guess.
    Undecided,
    /// Bad input, or an I/O error.
    Failure,
    Usage,
    Limit,
}

macro_rules! codes {
    ($($class:ident: { $($kind:ident = $text:literal,)* })*) => {
        /// What a diagnostic is about. Code that reacts to one goes by this, and never by its words.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($($kind,)*)* }

        impl Code {
            /// As users see it.
            pub fn text(self) -> &'static str {
                match self { $($(Self::$kind => $text,)*)* }
            }

            /// The class of a diagnostic of this kind, unless it is given another.
            pub fn class(self) -> Class {
                match self { $($(Self::$kind)|* => Class::$class,)* }
            }
        }
    };
}

codes! {
    Remark: {
        DatesProved = "dates::proved",
        DatesAssumed = "dates::assumed",
        DatesPassedOver = "dates::passed_over",
        TableNotData = "table::not_data",
        TableLeftOut = "table::left_out",
        WorkbookText = "workbook::text",
        WorkbookFormulas = "workbook::formulas",
        JsonMergedKeys = "json::merged_keys",
    }
    Warning: {
        DatesOutsideYears = "dates::outside_years",
        DatesFarYear = "dates::far_year",
        DatesTimeUnit = "dates::time_unit",
        DatesDayAssumed = "dates::day_assumed",
        DatesOutOfLine = "dates::out_of_line",
        DatesOffsetDropped = "dates::offset_dropped",
        DatesUnreadTime = "dates::unread_time",
        TableDateInTitle = "table::date_in_title",
        TableRowsInField = "table::rows_in_field",
        WorkbookNoResult = "workbook::no_result",
        WorkbookHidden = "workbook::hidden",
        StavesReadAsWritten = "staves::read_as_written",
        StavesSeveralReadings = "staves::several_readings",
        StavesDoubtful = "staves::doubtful",
        StavesSpaces = "staves::spaces",
        StavesRepeatedLetter = "staves::repeated_letter",
        StavesAccent = "staves::accent",
        GameAlreadyForbidden = "game::already_forbidden",
    }
    Undecided: {
        DatesLikely = "dates::likely",
        DatesUndecided = "dates::undecided",
        DatesConflict = "dates::conflict",
        DatesSwappedDays = "dates::swapped_days",
        DatesWeakProof = "dates::weak_proof",
        DatesJoined = "dates::joined",
        DatesOtherOrder = "dates::other_order",
        DatesNeighbour = "dates::neighbour",
        DatesHeaderOrder = "dates::header_order",
        DatesCalendar = "dates::calendar",
        DatesLanguage = "dates::language",
        LayoutNotSaved = "layout::not_saved",
        StavesUndecided = "staves::undecided",
        StavesStaccato = "staves::staccato",
    }
    Failure: {
        InputEmpty = "input::empty",
        InputEncoding = "input::encoding",
        InputNotText = "input::not_text",
        InputDamaged = "input::damaged",
        InputTitle = "input::title",
        InputMissingCount = "input::missing_count",
        InputBadCount = "input::bad_count",
        InputCountMismatch = "input::count_mismatch",
        IoRead = "io::read",
        IoWrite = "io::write",
        IoPermissions = "io::permissions",
        DatesUnexpectedCharacter = "dates::unexpected_character",
        DatesMixedSeparators = "dates::mixed_separators",
        DatesMissingPart = "dates::missing_part",
        DatesExtraPart = "dates::extra_part",
        DatesTrailingText = "dates::trailing_text",
        DatesTooShort = "dates::too_short",
        DatesTooLong = "dates::too_long",
        DatesBadDayNumber = "dates::bad_day_number",
        DatesInvalidCell = "dates::invalid_cell",
        DatesSerialNumber = "dates::serial_number",
        DatesNoDateColumn = "dates::no_date_column",
        TableNoSuchColumn = "table::no_such_column",
        TableSeveral = "table::several",
        TableNoSuchTable = "table::no_such_table",
        TableLongRow = "table::long_row",
        TableUnclosedQuote = "table::unclosed_quote",
        TableChanged = "table::changed",
        TableInUse = "table::in_use",
        LayoutInvalid = "layout::invalid",
        LayoutNoneFits = "layout::none_fits",
        LayoutOtherFormat = "layout::other_format",
        JsonSyntax = "json::syntax",
        JsonCutShort = "json::cut_short",
        WorkbookSeveralSheets = "workbook::several_sheets",
        WorkbookNoSuchSheet = "workbook::no_such_sheet",
        WorkbookEmpty = "workbook::empty",
        WorkbookUnsupported = "workbook::unsupported",
        WorkbookEncrypted = "workbook::encrypted",
        WorkbookSigned = "workbook::signed",
        WorkbookOverwrite = "workbook::overwrite",
        WorkbookDamaged = "workbook::damaged",
        StavesStrayText = "staves::stray_text",
        StavesOutsideStave = "staves::outside_stave",
        StavesLineCount = "staves::line_count",
        StavesShortLine = "staves::short_line",
        StavesBrokenLine = "staves::broken_line",
        StavesUnevenIndent = "staves::uneven_indent",
        StavesTab = "staves::tab",
        StavesUnexpectedCharacter = "staves::unexpected_character",
        StavesBadHead = "staves::bad_head",
        StavesBadStem = "staves::bad_stem",
        StavesBadLength = "staves::bad_length",
        StavesBadRest = "staves::bad_rest",
        StavesNoGap = "staves::no_gap",
        StavesStrayMark = "staves::stray_mark",
        StavesNoLetter = "staves::no_letter",
        StavesUnknownNotation = "staves::unknown_notation",
        StavesNoNotes = "staves::no_notes",
        StavesPitch = "staves::pitch",
        StavesLength = "staves::length",
        StavesRhythm = "staves::rhythm",
        StavesChord = "staves::chord",
        StavesVoices = "staves::voices",
        StavesKeySignature = "staves::key_signature",
        StavesClef = "staves::clef",
        StavesRepeat = "staves::repeat",
        StavesAbcSyntax = "staves::abc_syntax",
        StavesAbcField = "staves::abc_field",
        StavesOutsideTune = "staves::outside_tune",
        StavesBadMidi = "staves::bad_midi",
        StavesBadPicture = "staves::bad_picture",
        StavesNoStave = "staves::no_stave",
        StavesBadRecording = "staves::bad_recording",
        StavesListSyntax = "staves::list_syntax",
        StavesGermanName = "staves::german_name",
        StavesAbcOrList = "staves::abc_or_list",
        StavesBadScheme = "staves::bad_scheme",
        StavesBadKey = "staves::bad_key",
        StavesUnspellable = "staves::unspellable",
        GameUnexpectedCharacter = "game::unexpected_character",
        GameSizeMismatch = "game::size_mismatch",
        GameMissingNumbers = "game::missing_numbers",
        GameOutOfRange = "game::out_of_range",
        GameRepeat = "game::repeat",
        GameUnreachable = "game::unreachable",
        GameBadPosition = "game::bad_position",
        GameEndless = "game::endless",
        GameUndecided = "game::undecided",
        GameBadStore = "game::bad_store",
        GameStoreInUse = "game::store_in_use",
        GameBadCertificate = "game::bad_certificate",
        GameFalseClaim = "game::false_claim",
    }
    Usage: {
        UsageArguments = "usage::arguments",
        UsageYears = "usage::years",
        UsageExtension = "usage::extension",
        UsageBinaryOutput = "usage::binary_output",
        UsageOverwrite = "usage::overwrite",
    }
    Limit: {
        LimitLine = "limit::line",
        LimitDates = "limit::dates",
        LimitRow = "limit::row",
        LimitColumns = "limit::columns",
        LimitNesting = "limit::nesting",
        LimitWorkbook = "limit::workbook",
        LimitUnpacked = "limit::unpacked",
        LimitLayout = "limit::layout",
        LimitPreamble = "limit::preamble",
        LimitStave = "limit::stave",
        LimitTune = "limit::tune",
        LimitScheme = "limit::scheme",
        LimitMidi = "limit::midi",
        LimitPicture = "limit::picture",
        LimitRecording = "limit::recording",
        LimitWav = "limit::wav",
        LimitScore = "limit::score",
        LimitGameNumber = "limit::game_number",
        LimitStore = "limit::store",
        LimitCertificate = "limit::certificate",
        LimitMemory = "limit::memory",
        LimitTime = "limit::time",
        LimitInterrupted = "limit::interrupted",
    }
}
