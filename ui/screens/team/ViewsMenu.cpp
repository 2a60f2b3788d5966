#include "ui/screens/team/ViewsMenu.h"

#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/CaseScreen.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Labels.h"

#include <QBoxLayout>

namespace redrive::ui {

ViewsMenu::ViewsMenu(CaseScreen& screen, Context context)
    : QMenu(tr("Views"), &screen), m_screen(screen), m_context(context), m_query(new Query(context.session, this)),
      m_remove(new QMenu(tr("Remove a view"), this)) {
    setObjectName("views");
    setToolTipsVisible(true);
    fill({});
    connect(&context.session, &Session::changed, this, &ViewsMenu::read);
    read();
}

void ViewsMenu::read() {
    m_query->askAgain(desk::savedViews, [this](const Result<std::vector<desk::SavedView>>& views) {
        if (views)
            fill(*views);
        setWhyNot(m_new, m_context.session.lastVisit() ? QString() : tr("This is your first visit."));
    });
}

void ViewsMenu::fill(const std::vector<desk::SavedView>& views) {
    if (std::exchange(m_views, views) == views)
        return;
    clear();
    m_remove->clear();
    const auto addView = [this](const QString& name, const QString& filter) {
        addAction(plainCaption(name), this, [this, filter] {
            m_screen.open(filter);
        })->setToolTip(plainTip(filter.isEmpty() ? name : filter));
    };
    Session& session = m_context.session;
    addView(tr("All open"), {});
    addView(tr("Mine"), desk::termText("owner", session.account().user));
    m_new = addAction(tr("New since my last visit"), this, [this, &session] {
        if (session.lastVisit())
            m_screen.open(desk::newSince(*session.lastVisit(), session.account().timeZone));
    });
    addSeparator();
    for (const desk::SavedView& view : views) {
        if (view.queue != m_screen.queue())
            continue;
        addView(view.name, view.filter);
        m_remove->addAction(plainCaption(view.name), this, [this, &session, view] {
            session.change(
                this, [view](desk::Desk& desk) { return desk::removeView(desk, view.queue, view.name); },
                [this, view](const Result<>& removed) {
                    m_context.navigator.notify(removed ? tr("Removed “%1”, which was: %2").arg(view.name, view.filter)
                                                       : removed.error().message);
                });
        });
    }
    addSeparator();
    addAction(tr("Save this view…"), Qt::CTRL | Qt::Key_S, this, &ViewsMenu::askForName);
    addMenu(m_remove)->setVisible(!m_remove->isEmpty());
}

void ViewsMenu::askForName() {
    const QString filter = m_screen.list().shownFilter();
    auto* dialog = new Dialog(tr("Save this view"), tr("Save"), &m_screen, 480);
    QLineEdit* name = field(tr("Name"), "viewName");
    dialog->body()->addWidget(name);
    dialog->body()->addWidget(
        paragraph(filter.isEmpty() ? tr("All open cases") : clipped(filter, 300), Label::Look::Small));
    connect(dialog, &Dialog::confirmed, this, [this, dialog, name, filter] {
        m_context.session.change(
            dialog,
            [view = desk::SavedView{m_screen.queue(), name->text(), filter}](desk::Desk& desk) {
                return desk::saveView(desk, view);
            },
            [dialog](const Result<>& saved) { saved ? dialog->accept() : dialog->setError(saved.error().message); });
    });
    dialog->open();
    name->setFocus();
}

} // namespace redrive::ui
