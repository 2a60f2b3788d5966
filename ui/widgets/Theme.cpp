#include "ui/widgets/Theme.h"

#include "core/domain/PrivateFiles.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QSvgRenderer>

#include <cmath>

namespace redrive::ui {

namespace {

QMap<QString, QString> namedColours(ThemeKind kind) {
    QMap<QString, QString> colours;
    const QString file = readFile(kind == ThemeKind::Dark ? ":/themes/dark.ini" : ":/themes/light.ini").value();
    for (const QString& line : file.split('\n', Qt::SkipEmptyParts))
        colours.insert(line.section('=', 0, 0), line.section('=', 1));
    return colours;
}

Theme loadTheme(ThemeKind kind) {
    const auto named = namedColours(kind);
    const auto colour = [&](const QString& name) { return QColor(named[name]); };
    Theme theme{.canvas = colour("canvas"),
                .surface = colour("surface"),
                .sidebar = colour("sidebar"),
                .border = colour("border"),
                .line = colour("line"),
                .control = colour("control"),
                .text = colour("text"),
                .muted = colour("muted"),
                .accent = colour("accent"),
                .accentHover = colour("accentHover"),
                .onAccent = colour("onAccent"),
                .link = colour("link"),
                .selection = colour("selection")};
    for (size_t tone = 0; tone < theme.tones.size(); ++tone) {
        const QString name = toneName(desk::Tone(tone));
        theme.tones[tone] = {colour(name + "Text"), colour(name + "Fill"), colour(name + "Mark")};
    }
    for (size_t number = 0; number < theme.series.size(); ++number)
        theme.series[number] = colour(QString("series%1").arg(number + 1));
    return theme;
}

QPalette paletteOf(const Theme& theme) {
    QPalette palette(theme.text, theme.surface, theme.surface, theme.border, theme.control, theme.text, theme.onAccent,
                     theme.surface, theme.canvas);
    palette.setColor(QPalette::AlternateBase, theme.canvas);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, theme.onAccent);
    palette.setColor(QPalette::Link, theme.link);
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, theme.control);
    return palette;
}

double luminance(const QColor& colour) {
    const auto linear = [](double part) {
        return part <= 0.04045 ? part / 12.92 : std::pow((part + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * linear(colour.redF()) + 0.7152 * linear(colour.greenF()) + 0.0722 * linear(colour.blueF());
}

class ThemedIcon : public QIconEngine {
public:
    explicit ThemedIcon(QByteArray svg) : m_svg(std::move(svg)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new ThemedIcon(m_svg); }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
        const Theme& theme = currentTheme();
        const QColor colour = mode == QIcon::Selected   ? theme.link
                              : mode == QIcon::Disabled ? theme.control
                                                        : theme.muted;
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", colour.name().toLatin1())).render(painter, rect);
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    QByteArray m_svg;
};

} // namespace

const Theme& themeOf(ThemeKind kind) {
    static const std::array themes{loadTheme(ThemeKind::Light), loadTheme(ThemeKind::Dark)};
    return themes[size_t(kind)];
}

ThemeKind currentThemeKind() {
    return QGuiApplication::palette().color(QPalette::Window).lightness() < 128 ? ThemeKind::Dark : ThemeKind::Light;
}

const Theme& currentTheme() {
    return themeOf(currentThemeKind());
}

void applyTheme(ThemeKind kind) {
    QString sheet = readFile(":/themes/widgets.qss").value();
    const auto named = namedColours(kind);
    for (auto colour = named.begin(); colour != named.end(); ++colour)
        sheet.replace("${" + colour.key() + '}', colour.value());
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        QApplication::setFont(textFont());
    }
    QApplication::setPalette(paletteOf(themeOf(kind)));
    qApp->setStyleSheet(sheet);
}

QString toneName(desk::Tone tone) {
    static constexpr std::array Names{"neutral", "good", "warning", "bad", "info"};
    return Names[size_t(tone)];
}

double contrast(const QColor& one, const QColor& other) {
    const double ratio = (luminance(one) + 0.05) / (luminance(other) + 0.05);
    return std::max(ratio, 1 / ratio);
}

QFont textFont(int pixels, QFont::Weight weight) {
    QFont font(QStringLiteral("Inter"));
    font.setStyleHint(QFont::SansSerif);
    font.setHintingPreference(QFont::PreferVerticalHinting);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QFont codeFont(int pixels) {
    QFont font(QStringLiteral("DejaVu Sans Mono"));
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(pixels);
    return font;
}

QIcon icon(const QString& name) {
    return QIcon(new ThemedIcon(readFile(":/icons/" + name + ".svg").value_or(QByteArray())));
}

QIcon applicationIcon() {
    return QIcon(":/icons/redrive.svg");
}

} // namespace redrive::ui
