#pragma once

#include "core/desk/Verdict.h"

#include <QColor>
#include <QFont>
#include <QIcon>

namespace redrive::ui {

enum class ThemeKind { Light, Dark };

/// A status colour: words, the ground behind them, and a dot or a bar that stands on a surface.
struct ToneColours {
    QColor text;
    QColor fill;
    QColor mark;
};

/// The colours of resources/themes, by role.
struct Theme {
    QColor canvas;
    QColor surface;
    QColor sidebar;
    QColor border;
    QColor line;
    QColor control;
    QColor text;
    QColor muted;
    QColor accent;
    QColor accentHover;
    QColor onAccent;
    QColor link;
    QColor selection;
    std::array<ToneColours, 5> tones;
    /// For like things in a chart, such as causes. None of them is a status colour.
    std::array<QColor, 4> series;

    [[nodiscard]] const ToneColours& operator[](desk::Tone tone) const { return tones[size_t(tone)]; }
};

[[nodiscard]] const Theme& themeOf(ThemeKind kind);
/// The kind that the application's palette has; before `applyTheme`, that of the desktop.
[[nodiscard]] ThemeKind currentThemeKind();
/// For painting. Do not keep its colours: the theme can change.
[[nodiscard]] const Theme& currentTheme();
void applyTheme(ThemeKind kind);
/// "good", as the style sheet knows it.
[[nodiscard]] QString toneName(desk::Tone tone);

/// WCAG's contrast ratio, from 1 to 21.
[[nodiscard]] double contrast(const QColor& one, const QColor& other);

[[nodiscard]] QFont textFont(int pixels = 13, QFont::Weight weight = QFont::Normal);
[[nodiscard]] QFont codeFont(int pixels = 12);

/// An icon of resources/icons, which takes the colour of the theme that it is drawn in.
[[nodiscard]] QIcon icon(const QString& name);
[[nodiscard]] QIcon applicationIcon();

} // namespace redrive::ui
