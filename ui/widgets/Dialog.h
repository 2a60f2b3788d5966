#pragma once

#include <QDialog>

class QBoxLayout;

namespace redrive::ui {

class Banner;
class Session;

/// The frame of every dialog: a title, a body, an error in place, Cancel and one deed. Make it with `new` and call
/// `open()`; it deletes itself when it closes.
class Dialog : public QDialog {
    Q_OBJECT
public:
    /// With no `deed` there is only a Close button.
    Dialog(const QString& title, const QString& deed, QWidget* parent, int width = 560);

    [[nodiscard]] QBoxLayout* body() const { return m_body; }
    /// Puts something at the right of the title.
    void addToTitle(QWidget* widget);
    /// Empty for none.
    void setError(const QString& message);
    /// While busy, the dialog can be neither confirmed again nor closed.
    void setBusy(bool busy);
    void setDeed(const QString& deed, const QString& whyNot = {});
    void reject() override;

signals:
    /// The deed was asked for. The dialog stays until `accept()`.
    void confirmed();

protected:
    bool event(QEvent* event) override;

private:
    QBoxLayout* m_titleRow;
    QBoxLayout* m_body;
    Banner* m_error;
    QPushButton* m_cancel;
    QPushButton* m_confirm;
    QString m_whyNot;
    bool m_busy = false;
};

/// The connection's label on its colour, and "Sample" on the sample bank, so that production is never mistaken.
[[nodiscard]] QWidget* serverMarks(const Session& session);

/// Asks before something that cannot be taken back.
void askFirst(QWidget* parent, const QString& title, const QString& text, const QString& deed,
              const std::function<void()>& onConfirmed);

} // namespace redrive::ui
