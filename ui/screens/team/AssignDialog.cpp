#include "ui/screens/team/AssignDialog.h"

#include "core/desk/team/Owners.h"
#include "ui/models/Wording.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/CaseScreen.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Labels.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QCompleter>

namespace redrive::ui {

namespace {

using Assignment = std::function<Result<int>(desk::Desk&, const QString& owner)>;

/// Lists what could be assigned in `picker`. The cases are fixed now.
std::vector<Assignment> offerScopes(CaseScreen& screen, QComboBox& picker) {
    std::vector<Assignment> scopes;
    const auto offerCases = [&](const QString& words, const desk::CaseRefs& refs) {
        picker.addItem(words);
        scopes.emplace_back(
            [refs](desk::Desk& desk, const QString& owner) { return desk::assignCases(desk, refs, owner); });
    };
    const CaseModel& cases = screen.list().cases();
    const desk::Detail* detail = screen.pane().detail();
    if (cases.tickCount() > 0)
        offerCases(Text::tr("The ticked %1").arg(casesText(cases.tickCount())), cases.chosen());
    if (detail)
        offerCases(Text::tr("Case %1").arg(detail->row.item.id), {detail->row.item.ref});
    offerCases(Text::tr("The %1 on show").arg(casesText(cases.size())), *cases.ids());
    if (detail) {
        const desk::Case& item = detail->row.item;
        picker.addItem(Text::tr("The cause “%1”, with its cases to come").arg(clipped(item.causeTitle, 40)));
        scopes.emplace_back([item](desk::Desk& desk, const QString& owner) {
            return desk::assignCause(desk, item.queue, item.cause, owner);
        });
    }
    return scopes;
}

} // namespace

void askForOwner(CaseScreen& screen, Context context) {
    auto* dialog = new Dialog(Text::tr("Assign an owner"), Text::tr("Assign"), &screen, 540);
    QComboBox* scope = choice(Text::tr("What to assign"), "scope");
    QLineEdit* owner = field(Text::tr("Owner"), "ownerName");
    const std::vector<Assignment> scopes = offerScopes(screen, *scope);
    owner->setText(context.session.account().user);
    owner->selectAll();
    dialog->body()->addWidget(owner);
    dialog->body()->addWidget(scope);
    dialog->body()->addWidget(paragraph(
        Text::tr("With no name, the owner is cleared. A cause's owner takes its open cases that nobody else owns."),
        Label::Look::Small));
    context.session.read(owner, desk::knownOwners, [owner](const Result<QStringList>& names) {
        owner->setCompleter(new QCompleter(names.value_or(QStringList()), owner));
        owner->completer()->setCaseSensitivity(Qt::CaseInsensitive);
    });
    QObject::connect(dialog, &Dialog::confirmed, dialog, [=] {
        dialog->setBusy(true);
        context.session.change(
            dialog,
            [assign = scopes[scope->currentIndex()], name = owner->text()](desk::Desk& desk) {
                return assign(desk, name);
            },
            [=](const Result<int>& moved) {
                dialog->setBusy(false);
                if (!moved)
                    return dialog->setError(moved.error().message);
                context.navigator.notify(Text::tr("%1 changed hands.").arg(casesText(*moved)));
                dialog->accept();
            });
    });
    dialog->open();
    owner->setFocus();
}

} // namespace redrive::ui
