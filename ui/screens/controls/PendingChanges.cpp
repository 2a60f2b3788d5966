#include "ui/screens/controls/PendingChanges.h"

#include "core/desk/Cases.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"

namespace redrive::ui {

PendingChanges::PendingChanges(Context context, const QString& cause)
    : m_context(context), m_filter(desk::termText("cause", cause)), m_query(new Query(context.session, this)) {}

void PendingChanges::refresh() {
    m_query->askAgain(
        [text = m_filter](desk::Desk& desk) {
            return desk::Filter::parse(text).and_then(
                [&](const desk::Filter& filter) { return desk::findCases(desk, desk::Queue::Approvals, filter); });
        },
        [this](const Result<desk::CaseRefs>& waiting) {
            if (!waiting || waiting->empty())
                return hide();
            say({.tone = desk::Tone::Info,
                 .lead = tr("%1 awaiting approval")
                             .arg(countText(qint64(waiting->size()), tr("change is"), tr("changes are"))),
                 .text = tr("Nothing changes until a checker approves."),
                 .deed = tr("Open in Approvals"),
                 .onDeed = [this] { m_context.navigator.showQueue(desk::Queue::Approvals, m_filter); }});
        });
}

} // namespace redrive::ui
