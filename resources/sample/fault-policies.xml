<?xml version="1.0" encoding="UTF-8"?>
<faultPolicies xmlns="http://schemas.oracle.com/bpel/faultpolicy"
               xmlns:bpelx="http://schemas.oracle.com/bpel/extension">
  <faultPolicy id="Payments" version="2.0.1">
    <Conditions>
      <faultName name="bpelx:remoteFault">
        <condition>
          <test>$fault.status = 503</test>
          <action ref="sit-out-maintenance"/>
        </condition>
        <condition>
          <action ref="try-again"/>
        </condition>
      </faultName>
      <faultName name="bpelx:bindingFault">
        <condition>
          <action ref="ask-a-person"/>
        </condition>
      </faultName>
    </Conditions>
    <Actions>
      <Action id="try-again">
        <retry>
          <retryCount>5</retryCount>
          <retryInterval>2</retryInterval>
          <exponentialBackoff/>
          <retryFailureAction ref="ask-a-person"/>
        </retry>
      </Action>
      <Action id="sit-out-maintenance">
        <retry>
          <retryCount>6</retryCount>
          <retryInterval>600</retryInterval>
          <retryFailureAction ref="ask-a-person"/>
        </retry>
      </Action>
      <Action id="ask-a-person">
        <humanIntervention/>
      </Action>
    </Actions>
  </faultPolicy>
</faultPolicies>
