#pragma once

#include "app/ctl/Verb.h"
#include "core/desk/Desk.h"
#include "core/desk/Filter.h"

namespace redrive::ctl {

using DeskWork = std::function<Result<Exit>(desk::Desk&, const Arguments&)>;

enum class Freshness {
    Synced,
    SyncedIfPossible, ///< For what must work while the server is down.
};

/// A verb that works on a desk. It gets the options that name a server, and --json.
[[nodiscard]] Verb deskVerb(const QString& words, const QString& help, Options options, DeskWork work,
                            Freshness freshness = Freshness::Synced);

[[nodiscard]] Option queueOption();
[[nodiscard]] desk::Queue queueOf(const Arguments& arguments);
[[nodiscard]] Option filterOption();
[[nodiscard]] Result<desk::Filter> filterOf(const Arguments& arguments);

/// --id, --filter and --all.
[[nodiscard]] Options selectionOptions();
/// `implied` is added to a filter that names no state.
[[nodiscard]] Result<desk::CaseRefs> selectionOf(desk::Desk& desk, desk::Queue queue, const Arguments& arguments,
                                                 const QString& implied = {});

/// --dry-run, --yes and --reason.
[[nodiscard]] Options confirmationOptions();
/// The reason for going ahead, from the options or by asking. Fails if the answer is no, or nobody can be asked.
[[nodiscard]] Result<QString> confirm(const Arguments& arguments, const QString& deed);
/// Prints what a verb is about to do: as its result, or beside the JSON for whoever is asked.
void printPreview(const Arguments& arguments, const QString& line);

} // namespace redrive::ctl
