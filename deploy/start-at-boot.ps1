# Windows. Run once in an administrator's PowerShell, as the user who installed Parlor.
$account = Get-Credential -UserName "$env:USERDOMAIN\$env:USERNAME" -Message "Parlor will run as this user."
$action = New-ScheduledTaskAction -Execute (Get-Command parlor).Source -Argument serve
# By default a task is stopped after three days, and whenever a laptop runs on its battery.
$settings = New-ScheduledTaskSettingsSet -ExecutionTimeLimit (New-TimeSpan) -AllowStartIfOnBatteries `
    -DontStopIfGoingOnBatteries -RestartCount 999 -RestartInterval (New-TimeSpan -Minutes 1)
Register-ScheduledTask -TaskName Parlor -Action $action -Settings $settings `
    -Trigger (New-ScheduledTaskTrigger -AtStartup) `
    -User $account.UserName -Password $account.GetNetworkCredential().Password
Start-ScheduledTask -TaskName Parlor
