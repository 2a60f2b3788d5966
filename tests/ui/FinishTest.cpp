#include "tests/ui/TestWindow.h"
#include "ui/widgets/Theme.h"

#include <QFile>
#include <QSettings>
#include <QTextDocumentFragment>

using namespace redrive;
using namespace redrive::test;

/// What holds for every screen, present and future.
class FinishTest : public QObject {
    Q_OBJECT
private slots:
    void cleanup() { QSettings().clear(); }

    void themesMeetWcagAa() {
        for (const ui::ThemeKind kind : {ui::ThemeKind::Light, ui::ThemeKind::Dark}) {
            const ui::Theme& theme = ui::themeOf(kind);
            std::vector<std::tuple<QColor, QColor, double>> pairs{{theme.onAccent, theme.accent, 4.5},
                                                                  {theme.onAccent, theme.accentHover, 4.5},
                                                                  {theme.control, theme.surface, 3}};
            for (const QColor& ground : {theme.canvas, theme.surface, theme.sidebar, theme.selection}) {
                for (const QColor& ink : {theme.text, theme.muted, theme.link, theme[desk::Tone::Bad].text})
                    pairs.emplace_back(ink, ground, 4.5);
            }
            for (const ui::ToneColours& tone : theme.tones)
                pairs.insert(
                    pairs.end(),
                    {{tone.text, tone.fill, 4.5}, {theme.text, tone.fill, 4.5}, {tone.mark, theme.surface, 3}});
            for (const auto& [ink, ground, least] : pairs)
                QVERIFY2(ink.isValid() && ground.isValid() && ui::contrast(ink, ground) >= least,
                         qPrintable(ink.name() + " on " + ground.name()));
        }
        QCOMPARE(qRound(ui::contrast(QColor("#767676"), Qt::white) * 100), 454);
    }

    void serverTextStaysText() {
        const FailingBank bank;
        const QString markup = "<b>R&D</b><h1>";
        bank.send("POST", "/clients", clientBody(bank.tomorrow, markup), "k");
        TestWindow app(bank.baseUrl());
        app.see("Create client · " + markup);
        QCOMPARE(app.cell("commands", 0, "subject"), markup);
        const ui::CaseModel& cases = app.list().cases();
        const QString tip = cases.index(0, cases.columnOf("subject")).data(Qt::ToolTipRole).toString();
        QCOMPARE(QTextDocumentFragment::fromHtml(tip).toPlainText(), markup);
    }

    void everyScreenIsPlainNamedAndFits() {
        const FailingBank bank;
        bank.failClients(2);
        TestWindow app(bank.baseUrl());
        for (const ui::ScreenEntry& screen : app.window().workspace()->entries()) {
            app.go(screen.id);
            app.sync();
            QVERIFY2(QFile::exists(":/icons/" + screen.id + ".svg"), qPrintable(screen.id));
            const QSize least = app.window().minimumSizeHint();
            QVERIFY2(least.width() <= 1280 && least.height() <= 690, qPrintable(screen.id));
            for (const QWidget* widget : app.window().findChildren<QWidget*>()) {
                if (!widget->isVisible())
                    continue;
                const QByteArray which =
                    (screen.id + ' ' + widget->metaObject()->className() + ' ' + widget->objectName()).toUtf8();
                if (const auto* label = qobject_cast<const QLabel*>(widget))
                    QVERIFY2(label->textFormat() == Qt::PlainText, which);
                if ((widget->focusPolicy() & Qt::TabFocus) && !widget->focusProxy())
                    QVERIFY2(!widget->accessibleName().isEmpty() || (widget->inherits("QAbstractButton") &&
                                                                     !widget->property("text").toString().isEmpty()),
                             which);
            }
        }
    }

    void listsTheKeysOfTheScreen() {
        const FailingBank bank;
        TestWindow app(bank.baseUrl());
        app.go("approvals");
        app.see("Maker-checker is off");
        app.press(Qt::Key_Question);
        app.see("Mark to approve\nA");
    }

    void remembersColumnsAndTheme() {
        const FailingBank bank;
        bank.failClients(1);
        {
            TestWindow app(bank.baseUrl());
            app.awaitCases(1);
            app.list().table().setColumnWidth(app.list().cases().columnOf("subject"), 171);
            app.press(Qt::Key_K, Qt::ControlModifier);
            app.type("dark");
            app.press(Qt::Key_Return);
            app.until([] { return ui::currentThemeKind() == ui::ThemeKind::Dark; });
        }
        ui::applyTheme(ui::ThemeKind::Light);
        TestWindow app(bank.baseUrl());
        app.awaitCases(1);
        QCOMPARE(app.list().table().columnWidth(app.list().cases().columnOf("subject")), 171);
        QCOMPARE(ui::currentThemeKind(), ui::ThemeKind::Dark);
    }

    void narrowsAFilterToOneGroup() {
        QCOMPARE(ui::narrowed("cause:a  \"two cause:words\" cause:b maker:m", "cause:b"),
                 "\"two cause:words\" maker:m cause:b");
        QCOMPARE(ui::narrowed("cause:a cause:b", {}), "cause:a cause:b");
    }
};

REDRIVE_SUITE(FinishTest)
#include "FinishTest.moc"
