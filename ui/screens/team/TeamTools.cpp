#include "ui/screens/team/TeamTools.h"

#include "core/domain/Text.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/CaseScreen.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/screens/team/AssignDialog.h"
#include "ui/screens/team/ExportAction.h"
#include "ui/screens/team/NotesSection.h"
#include "ui/screens/team/ViewsMenu.h"
#include "ui/widgets/Controls.h"

namespace redrive::ui {

void addTeamTools(CaseScreen& screen, Context context) {
    CaseList& list = screen.list();
    QAction* assign =
        screen.offer("assign", Text::tr("Assign…"), {Qt::Key_O}, [&screen, context] { askForOwner(screen, context); });
    auto* notes = new NotesSection(context, screen.pane(), assign);
    screen.pane().addSection(notes);
    QObject::connect(notes, &NotesSection::left, &list, qOverload<>(&QWidget::setFocus));
    QAction* onCase =
        screen.offer("addNote", Text::tr("Add a note"), {Qt::Key_N}, [notes] { notes->startNote(false); });
    QAction* onCause = screen.offer("addCauseNote", Text::tr("Add a note on the cause"), {Qt::SHIFT | Qt::Key_N},
                                    [notes] { notes->startNote(true); });

    auto* views = new ViewsMenu(screen, context);
    QPushButton* viewsButton = button(views->title(), ButtonLook::Plain, "viewsButton");
    viewsButton->setMenu(views);
    screen.addAction(views->menuAction());
    list.addTool(viewsButton);
    list.addTool(offerExport(screen, context, [&screen]() -> Exportable {
        return {desk::nameOf(screen.queue()),
                [refs = screen.list().cases().ids()](desk::Desk& desk, const QString& path) {
                    return desk::exportCases(desk, *refs, path);
                }};
    }));

    QObject::connect(&list, &CaseList::changed, &screen,
                     [&list, actions = std::array{assign, onCase, onCause, screen.findChild<QAction*>("export")}] {
                         for (QAction* action : actions)
                             setWhyNot(action, list.whyNotAct());
                     });
    screen.addAction(new QAction(&screen));
    screen.actions().constLast()->setSeparator(true);
}

} // namespace redrive::ui
