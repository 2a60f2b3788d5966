#pragma once

#include "core/desk/QueueRules.h"
#include "core/domain/Text.h"

namespace redrive::desk {

/// Keeps one run's items, their cases and the journal in step, within one writing transaction.
class RunBook {
public:
    RunBook(Index& index, const Run& run);

    /// Takes hold of an item's case, unless another run has it.
    void hold(const StoredItem& item);
    /// The request may have run, and nothing shows whether it did.
    void doubt(StoredItem item, const QString& note);
    /// The request cannot have run; the item goes back to what it was before it was claimed.
    void putBack(StoredItem item);
    void conclude(StoredItem item, const Conclusion& conclusion);
    /// Ends an item that will not be sent.
    void skip(StoredItem item, Reason reason);
    /// Pauses or cancels it on somebody's word.
    void stop(RunState state, const QString& user);
    /// Ends the sending: what was under way becomes unknown, and all cases are let go.
    void windUp();

    /// A journal entry on the run as a whole.
    void recordRun(const QString& action, const QString& details = {}, const QString& user = {});

private:
    void recordItem(const StoredItem& item, const QString& outcome);
    void letGo(Case& subject) const;

    Index& m_index;
    const Run& m_run;
    RunStore m_store;
    // Looked up once, not for each item.
    const QString m_keyText = Text::tr("Key %1.");
    const QString m_newKeyText = Text::tr("New key %1.");
};

/// Winds up the runs whose process has died.
void adoptOrphanedRuns(Index& index);
/// Gives unknown and awaiting items the outcome that their cases have had since.
void settleLateOutcomes(Index& index);

} // namespace redrive::desk
