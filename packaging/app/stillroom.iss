; For Inno Setup. build_app.py defines Folder and Version.

[Setup]
AppName=Stillroom
AppVersion={#Version}
DefaultDirName={autopf}\Stillroom
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesInstallIn64BitMode=x64compatible
SetupIconFile={#Folder}\stillroom.ico
UninstallDisplayIcon={app}\stillroom.ico

[InstallDelete]
Type: filesandordirs; Name: "{app}\python"

[Files]
Source: "{#Folder}\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\Stillroom"; Filename: "{app}\python\pythonw.exe"; Parameters: "-I -m stillroom"; IconFilename: "{app}\stillroom.ico"

[Run]
Filename: "{app}\python\pythonw.exe"; Parameters: "-I -m stillroom"; Description: "Start Stillroom"; Flags: postinstall nowait
