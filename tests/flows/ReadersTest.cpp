#include "core/domain/PrivateFiles.h"
#include "core/engine/config/Configuration.h"
#include "core/engine/flows/FlowReport.h"
#include "core/engine/policies/Report.h"
#include "tests/flows/FlowRig.h"
#include "tests/support/desk/Redrivectl.h"

namespace redrive::test {

using namespace engine::policies;

/// The configuration, policy files and `policy check`.
class ReadersTest : public QObject {
    Q_OBJECT

    QString write(const QString& name, const QByteArray& content) {
        must(writePrivateFile(m_folder.filePath(name), content));
        return m_folder.filePath(name);
    }
    QTemporaryDir m_folder;

private slots:
    void aMistakeNamesItsLine_data() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("mistake");
        const QString url = "url = 'http://h/'\n";
        QTest::newRow("syntax") << "url = http" << "f.toml:5: Error while parsing";
        QTest::newRow("a misspelt setting") << url + "timout = 3" << "f.toml:6: There is no setting \"timout\"";
        QTest::newRow("a wrong type") << url + "retry = { count = 'x' }"
                                      << "f.toml:6: \"count\" must be a whole number";
        QTest::newRow("a negative time") << url + "timeout = -1" << "f.toml:6: \"timeout\" must be a number of seconds";
        QTest::newRow("no kind") << "" << "f.toml:4: A step needs one of";
        QTest::newRow("a field in the host") << "url = 'http://h{x}/'" << "f.toml:5: {x} stands before the path";
        QTest::newRow("another scheme") << "url = 'ftp://h/a'" << "f.toml:5: The URL must look like";
        QTest::newRow("an unset secret") << url + "headers = { A = '{env:NOT_SET_HERE}' }" << "NOT_SET_HERE is not set";
        QTest::newRow("a password in the file")
            << url + "auth = { user = 'u', password = 'p' }" << "f.toml:6: A password comes from";
        QTest::newRow("a reserved header") << url + "headers = { Host = '{h}' }" << "f.toml:6: A step cannot set";
        QTest::newRow("a body that is no JSON") << url + "body = '{\"a\": {b}'" << "f.toml:6: The body must be JSON";
        QTest::newRow("an unknown step") << url + "skip_until = 'z'" << "f.toml:6: The flow f has no step \"z\"";
        QTest::newRow("a split with no join") << "split = 'a'" << "f.toml:5: This split has no join";
        QTest::newRow("a repeated step") << url + "[[flow.step]]\nname = 'a'\n" + url
                                         << "f.toml:7: The flow has a step";
        QTest::newRow("its own handler") << url + "[flow.on_error]\nflow = 'f'" << "cannot be its own error handler";
        QTest::newRow("a missing file") << url + "[[flow]]\nname = 'g'\npolicies = 'none.xml'" << "none.xml";
    }
    void aMistakeNamesItsLine() {
        QFETCH(QString, settings);
        QFETCH(QString, mistake);
        QVERIFY_CONTAINS(errorOf(engine::readConfiguration(
                             write("f.toml", "[[flow]]\nname = 'f'\n[[flow.step]]\nname = 'a'\n" + settings.toUtf8()))),
                         mistake);
    }

    void aPolicyMistakeNamesItsLine() {
        const auto mistakeIn = [&](const QByteArray& xml) {
            return errorOf(readFaultPolicies(write("p.xml", xml), {}));
        };
        QVERIFY_CONTAINS(mistakeIn("<faultPolicies>\n<faultPolicy id='p'>\n</faultPolicies>"), "p.xml:3:");
        QVERIFY_CONTAINS(
            mistakeIn(policyFile(policyOf("\n<Action id='a'><retry>\n<retryCount>many</retryCount></retry></Action>"))),
            "p.xml:3: <retryCount> must be");
        QVERIFY_CONTAINS(mistakeIn(policyFile(policyOf("\n<Action id='a'><Retry/></Action>"))),
                         "p.xml:2: <Action> cannot hold <Retry>");
        const QString outside = write("outside.txt", "kept out");
        QVERIFY_CONTAINS(
            mistakeIn("<!DOCTYPE f [<!ENTITY e SYSTEM 'file://" + outside.toUtf8() + "'>]>" + policyFile("&e;")),
            "lies outside the file");
    }

    void aTestDecides_data() {
        QTest::addColumn<QString>("test");
        QTest::addColumn<QString>("result");
        for (const char* test :
             {"$fault.code='403'", "$fault.code = \"no.funds\"", "$fault.status >= 400 and $fault.status < 500",
              "contains($fault/message, 'short')", "contains($fault.body/ns:customer/id, 1011)",
              "not(starts-with($fault.code, 'x')) or false()", "$fault.customer/id != 7"})
            QTest::newRow(test) << test << "true";
        for (const char* test :
             {"$fault.code != '403'", "$fault.absent = ''", "true() and (false() or $fault.status > 403)"})
            QTest::newRow(test) << test << "false";
        QTest::newRow("another function")
            << "matches($fault.code, 'a')" << "The test has matches(), which is not supported there.";
        QTest::newRow("cut short") << "$fault.code =" << "The test ends too early.";
    }
    void aTestDecides() {
        QFETCH(QString, test);
        QFETCH(QString, result);
        const Fault fault{BindingFault, "no.funds", "The account is short.", 403, R"({"customer":{"id":1011}})"};
        const Result<FaultTest> parsed = parseFaultTest(test);
        QCOMPARE(!parsed ? parsed.error().message : (*parsed)(fault) ? "true" : "false", result);
    }

    void bindingsFallThroughFromReferenceToComposite() {
        const auto policy = [](const QByteArray& id, const QByteArray& name) {
            return "<faultPolicy id='" + id + "'><Conditions><faultName " + name +
                   "><condition><action ref='a'/></condition></faultName></Conditions></faultPolicy>";
        };
        const FaultPolicies policies = must(readFaultPolicies(
            write("p.xml", "<faultPolicies xmlns:x='" + SystemFaults.toUtf8() + "' xmlns:y='other'>" +
                               policy("whole", "") + policy("part", "name='x:bindingFault'") +
                               policy("step", "name='x:remoteFault'") + policy("foreign", "name='y:remoteFault'") +
                               "</faultPolicies>"),
            write("b.xml",
                  "<faultPolicyBindings><composite faultPolicy='whole'/><component faultPolicy='part'><name>f</name>"
                  "</component><reference faultPolicy='step'><name>a</name></reference><reference "
                  "faultPolicy='foreign'><name>b</name></reference></faultPolicyBindings>")));
        const auto chosen = [&](const QString& name, const QString& fault) {
            return policies.match({Binding::Level::Reference, name, "f"}, {fault}).value().policy->id;
        };
        QCOMPARE(chosen("a", RemoteFault), "step");
        QCOMPARE(chosen("a", BindingFault), "part");
        QCOMPARE(chosen("a", RuntimeFault), "whole");
        QCOMPARE(chosen("b", RemoteFault), "whole");
    }

    void namesThatMatchNothingAreWarnedOf() {
        write("p.xml",
              policyFile(
                  "<Conditions><faultName name='remotFault'><condition><action "
                  "ref='a'/></condition></faultName></Conditions><Actions><Action id='a'><abort/></Action></Actions>"));
        write("b.xml", "<faultPolicyBindings>\n<reference "
                       "faultPolicy='p'><name>post</name><name>psot</name></reference></faultPolicyBindings>");
        const auto configuration = must(engine::readConfiguration(
            write("f.toml", "[[flow]]\nname = 'f'\norder_key = 'account'\npolicies = 'p.xml'\nbindings = "
                            "'b.xml'\n[[flow.step]]\nname = 'post'\nurl = 'http://h/'\nwhen_status = ['', 'NEVER']")));
        const QStringList warnings = engine::flows::warningsOn(configuration.flows.front(), configuration);
        for (const char* words : {"No step raises remotFault", "b.xml:2: Dangling reference: there is no step \"psot\"",
                                  "\"NEVER\", which no step sets", "has no field"})
            QVERIFY_CONTAINS(warnings.join('\n'), words);
        QCOMPARE(warnings.size(), 4);
    }

    void policyCheckWarnsWithLineNumbers() {
        const QString file =
            write("p.xml", policyFile(policyOf("\n<Action "
                                               "id='a'><retry><retryCount>2</retryCount><retryInterval>0.5</"
                                               "retryInterval><retryFailureAction ref='b'/></retry></Action>"
                                               "\n<Action "
                                               "id='b'><retry><retryCount>2147483647</retryCount><retryInterval>1</"
                                               "retryInterval>\n<retrySuccessAction ref='gone'/></retry></Action>")));
        const QString composite = write(
            "c.xml",
            "<composite><reference name='r'><property name='jca.retry.count'>4</property></reference></composite>");
        const Redrivectl ctl({});
        const Json report = ctl.json({"policy", "check", file, "--composite", composite});
        const Json policy = report["policies"].children().at(0);
        QCOMPARE(policy["actions"]["a"].raw().toByteArray(),
                 R"({"kind":"retry","count":2,"interval":0.5,"exponential":false,"failureAction":"b"})");
        QCOMPARE(policy["rules"].children().at(0)["worstCase"].text(), "No limit on calls or time");
        const QString printed = ctl.run({"policy", "check", file, "--composite", composite}).output;
        for (const char* part : {"Retry 2 times, 0.5 s apart.", "p.xml:2: Nested retries: the failure action",
                                 "p.xml:2: Nested retries: r has 4 retries", "p.xml:3: Unlimited retries",
                                 "p.xml:3: The retry \"b\" has no failure action", "p.xml:4: Dangling reference"})
            QVERIFY_CONTAINS(printed, part);
        QCOMPARE(ctl.run({"policy", "check", composite}).status, 2);
    }

    /// Real projects' files, which are not ours to ship.
    void oracleSamplesAgreeWithWhatIsExpected() {
        const QString folder = qEnvironmentVariable("REDRIVE_ORACLE_SAMPLES",
                                                    QFileInfo(__FILE__).path() + "/../../../shared/samples/oracle") +
                               '/';
        const Json expected = Json::parseOrMissing(readFile(folder + "expected.json").value_or(QByteArray()));
        if (!expected.isObject())
            QSKIP("Set REDRIVE_ORACLE_SAMPLES to a folder of policy files with an expected.json.");
        for (const Json& file : expected["files"].children()) {
            QStringList arguments{"policy", "check", folder + file["file"].text()};
            if (file["bindings_file"].hasValue())
                arguments << "--bindings" << folder + file["bindings_file"].text();
            const Json report = Redrivectl({}).json(arguments);
            const QString warnings = QString::fromUtf8(report["warnings"].raw());
            std::vector<Json> dangling = file["dangling_policy_refs"].children();
            QCOMPARE(report["policies"].children().size(), file["policies"].children().size());
            for (size_t place = 0; const Json& wanted : file["policies"].children()) {
                const Json policy = report["policies"].children().at(place++);
                QCOMPARE(policy["id"].text(), wanted["id"].text());
                QCOMPARE(policy["conditions"].integer(), wanted["condition_count"].integer());
                QCOMPARE(policy["actions"].children().size(), wanted["actions"].children().size());
                for (const Json& action : wanted["actions"].children()) {
                    for (const auto& [ours, theirs] : {std::pair{"kind", "kind"},
                                                       {"count", "count"},
                                                       {"interval", "interval"},
                                                       {"exponential", "exponential"},
                                                       {"failureAction", "failure_action"},
                                                       {"defaultAction", "default_action"}})
                        QCOMPARE(policy["actions"][action.name()][ours].text(),
                                 action[theirs].hasValue() ? action[theirs].text() : QString());
                }
                for (const char* list : {"dangling_action_refs", "dangling_alert_refs", "dangling_property_sets"})
                    std::ranges::copy(wanted[list].children(), std::back_inserter(dangling));
            }
            QCOMPARE(warnings.contains("Dangling"), !dangling.empty());
            for (const Json& name : dangling)
                QVERIFY_CONTAINS(warnings, name.text() + "\\\" is not defined");
        }
    }
};

REDRIVE_SUITE(ReadersTest)

} // namespace redrive::test

#include "ReadersTest.moc"
