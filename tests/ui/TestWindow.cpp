#include "tests/ui/TestWindow.h"

#include <QAbstractItemModelTester>
#include <QApplication>

namespace redrive::test {

using namespace std::chrono_literals;

TestWindow::TestWindow(const QUrl& server, const QString& user, const QString& stateFolder) {
    auto desk =
        must(desk::Desk::open({.connection = {.name = "Test bank", .url = server, .user = user, .label = "Staging"},
                               .secrets = {.password = "secret"},
                               .stateFolder = stateFolder.isEmpty() ? m_folder.path() : stateFolder}));
    must(desk->sync());
    const desk::Status status = must(desk::status(*desk));
    auto session = std::make_unique<ui::Session>(std::move(desk), status);
    session->setPollInterval(1h);
    m_window.setSession(std::move(session));
    m_window.resize(1280, 720);
    m_window.show();
    go("commands");
}

QWidget& TestWindow::front() {
    return QApplication::activeModalWidget() ? *QApplication::activeModalWidget() : m_window;
}

void TestWindow::until(const std::function<bool()>& holds, Where where) {
    if (QTest::qWaitFor(holds, 180'000))
        return;
    QTest::qFail(qPrintable("Waited in vain. The window says:\n" + text()), where.file_name(), int(where.line()));
    throw std::runtime_error("Waited in vain");
}

QString TestWindow::text() {
    QStringList said;
    for (const QWidget* widget : front().findChildren<QWidget*>()) {
        if (!widget->isVisible())
            continue;
        const auto* table = qobject_cast<const ui::Table*>(widget);
        said << (table && table->model()->rowCount() == 0 ? table->placeholder() : widget->property("text").toString());
    }
    said.removeAll(QString());
    return said.join('\n');
}

void TestWindow::see(const QString& text, Where where) {
    until([&] { return this->text().contains(text); }, where);
}

QWidget* TestWindow::visible(const QMetaObject& type, const QString& name) {
    for (QWidget* widget : front().findChildren<QWidget*>()) {
        if (widget->isVisible() && type.cast(widget) && (name.isEmpty() || widget->objectName() == name))
            return widget;
    }
    return nullptr;
}

QString TestWindow::cell(const QString& table, int row, const QString& column, Where where) {
    const auto* model = static_cast<const ui::TableModel*>(find<ui::Table>(table, where).model());
    QString text;
    until(
        [&] {
            return row < model->size() &&
                   !(text = model->index(row, model->columnOf(column)).data(Qt::AccessibleTextRole).toString())
                        .isEmpty();
        },
        where);
    return text;
}

QWidget* TestWindow::keyboard() {
    if (!front().isActiveWindow() || !QApplication::focusWidget() ||
        QApplication::focusWidget()->window() != &front()) {
        front().activateWindow();
        until([this] { return QApplication::activeWindow() == &front(); });
    }
    return QApplication::focusWidget() ? QApplication::focusWidget() : &front();
}

void TestWindow::press(Qt::Key key, Qt::KeyboardModifiers modifiers) {
    QTest::keyClick(keyboard(), key, modifiers);
}

void TestWindow::type(const QString& text) {
    QTest::keyClicks(keyboard(), text);
}

QAbstractButton& TestWindow::button(const QString& nameOrText, Where where) {
    QAbstractButton* found = nullptr;
    until(
        [&] {
            for (QAbstractButton* button : front().findChildren<QAbstractButton*>()) {
                if (button->isVisible() && button->isEnabled() &&
                    (button->objectName() == nameOrText || button->text() == nameOrText))
                    found = button;
            }
            return found != nullptr;
        },
        where);
    return *found;
}

void TestWindow::click(const QString& nameOrText, Where where) {
    QAbstractButton& found = button(nameOrText, where);
    QTest::mouseClick(&found, Qt::LeftButton, {}, {8, found.height() / 2});
}

void TestWindow::go(const QString& screen) {
    click("go:" + screen);
    for (ui::TableModel* model : m_window.findChildren<ui::TableModel*>()) {
        if (!model->findChild<QAbstractItemModelTester*>())
            new QAbstractItemModelTester(model, model);
    }
}

void TestWindow::filter(const QString& text, int cases, Where where) {
    press(Qt::Key_Slash);
    type(text);
    press(Qt::Key_Return);
    awaitCases(cases, where);
}

void TestWindow::awaitCases(int count, Where where) {
    until([&] { return list().cases().size() == count && (count == 0 || list().whyNotAct().isEmpty()); }, where);
}

void TestWindow::sync(Where where) {
    // The first sync to end may have begun before this call; the second cannot have.
    for (int round = 0; round < 2; ++round) {
        const Instant asked = systemNow();
        until(
            [&] {
                press(Qt::Key_F5);
                return session().status().syncedAt > asked && !session().syncError();
            },
            where);
    }
}

void TestWindow::confirm(const QString& deed, Where where) {
    until([this] { return hasDialog(); }, where);
    button(deed, where);
    type("for a test");
    click(deed, where);
    until([this] { return !hasDialog(); }, where);
}

desk::Run TestWindow::awaitRun(size_t runs, Where where) {
    until([&] { return session().runs().size() == runs && session().runs().front().isOver(); }, where);
    return session().runs().front();
}

SlowIndex::SlowIndex(ui::Session& session) {
    const auto held = std::make_shared<std::promise<void>>();
    session.fetch(
        &session,
        [held, release = m_release.get_future().share()](desk::Desk& desk) {
            return desk.read([&](desk::Index& /*index*/) {
                held->set_value();
                release.wait();
            });
        },
        [](const Result<>& /*done*/) {});
    held->get_future().wait();
}

SlowIndex::~SlowIndex() {
    m_release.set_value();
}

} // namespace redrive::test
