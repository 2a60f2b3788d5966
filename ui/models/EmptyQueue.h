#pragma once

#include "ui/models/CaseSearch.h"

namespace redrive::ui {

class Session;

/// A title and a sentence for a list with no cases: still loading, offline, not allowed, filtered out, or all clear.
[[nodiscard]] std::pair<QString, QString> whyNoCases(const Session& session, const CaseSearch& search, bool searching);

} // namespace redrive::ui
