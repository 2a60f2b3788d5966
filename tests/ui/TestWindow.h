#pragma once

#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "ui/models/Session.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Workspace.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Table.h"

#include <QPushButton>
#include <QTemporaryDir>

#include <source_location>

namespace redrive::test {

/// The real window on a real desk, worked by keys and clicks. Helpers wait for what they need, and end the test with
/// the window's text if it never comes. Every table's model runs under QAbstractItemModelTester.
class TestWindow {
public:
    using Where = std::source_location;

    /// Opens on Commands, after the first sync. Later syncs happen only on `sync()` and after actions.
    explicit TestWindow(const QUrl& server, const QString& user = "operator", const QString& stateFolder = {});

    [[nodiscard]] ui::MainWindow& window() { return m_window; }
    [[nodiscard]] ui::Session& session() const { return *m_window.session(); }
    /// The topmost dialog, or else the window.
    [[nodiscard]] QWidget& front();
    [[nodiscard]] bool hasDialog() { return &front() != &m_window; }

    void until(const std::function<bool()>& holds, Where where = Where::current());
    /// Waits until a label, button or empty table in front says this.
    void see(const QString& text, Where where = Where::current());
    /// All that the labels, buttons and empty tables in front say.
    [[nodiscard]] QString text();

    /// Waits for a visible widget in front.
    template <class Widget> Widget& find(const QString& name = {}, Where where = Where::current()) {
        Widget* found = nullptr;
        until([&] { return (found = qobject_cast<Widget*>(visible(Widget::staticMetaObject, name))) != nullptr; },
              where);
        return *found;
    }
    [[nodiscard]] ui::CaseList& list() { return find<ui::CaseList>(); }
    /// Waits for a row to be read.
    QString cell(const QString& table, int row, const QString& column, Where where = Where::current());

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    void type(const QString& text);
    /// Waits for the enabled button that has this name, or says this.
    QAbstractButton& button(const QString& nameOrText, Where where = Where::current());
    void click(const QString& nameOrText, Where where = Where::current());

    void go(const QString& screen);
    /// Types a filter, and waits for this many cases.
    void filter(const QString& text, int cases, Where where = Where::current());
    void awaitCases(int count, Where where = Where::current());
    /// Presses F5, and waits for a sync that began after it.
    void sync(Where where = Where::current());
    /// Waits for a preview with this deed, gives a reason and confirms.
    void confirm(const QString& deed, Where where = Where::current());
    /// Waits until the latest of this many runs is over.
    desk::Run awaitRun(size_t runs = 1, Where where = Where::current());

private:
    [[nodiscard]] QWidget* visible(const QMetaObject& type, const QString& name);
    [[nodiscard]] QWidget* keyboard();

    QTemporaryDir m_folder;
    ui::MainWindow m_window;
};

/// Holds up the desk's index, and so every answer, for as long as it lives.
class SlowIndex {
public:
    explicit SlowIndex(ui::Session& session);
    ~SlowIndex();
    Q_DISABLE_COPY_MOVE(SlowIndex)

private:
    std::promise<void> m_release;
};

} // namespace redrive::test
