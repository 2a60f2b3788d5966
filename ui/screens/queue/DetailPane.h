#pragma once

#include "core/desk/Detail.h"
#include "ui/screens/Screen.h"

#include <QFrame>

class QBoxLayout;

namespace redrive::ui {

class Banner;
class CodeView;
class Label;
class Query;
class Timeline;

/// One case in full: its verdict, its attempts and its request.
class DetailPane : public QFrame {
    Q_OBJECT
public:
    explicit DetailPane(Context context);

    /// None empties the pane. The same ref again reads the case anew.
    void follow(desk::CaseRef ref);
    /// Null until the case that is followed has been read.
    [[nodiscard]] const desk::Detail* detail() const;

    /// Between the verdict and the attempts.
    void addSectionAbove(QWidget* section);
    /// Before the verdict.
    void addSectionOnTop(QWidget* section);
    /// Above the request, which can be long.
    void addSection(QWidget* section);
    /// At the foot, which never scrolls away.
    void addButton(QWidget* button);

signals:
    /// `detail()` is another, or none.
    void changed();

private:
    void present();
    void presentVerdict();

    Context m_context;
    Query* m_query;
    desk::CaseRef m_ref = desk::CaseRef::None;
    std::optional<desk::Detail> m_detail;
    Label* m_title;
    Label* m_subtitle;
    Banner* m_verdict;
    Timeline* m_timeline;
    Label* m_requestLine;
    CodeView* m_request;
    Label* m_partial;
    Label* m_empty;
    QBoxLayout* m_sections;
    QBoxLayout* m_buttons;
    QWidget* m_content;
};

} // namespace redrive::ui
